"""Small helpers that know nothing of reviews."""
