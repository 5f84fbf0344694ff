"""Wishes such as "quiet, spicy noodles, no long wait": parsed, looked up and scored."""
