"""Draft reviews from keywords and an intensity, and train the generators that write them."""
