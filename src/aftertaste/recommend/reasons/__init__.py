"""Reasons: true statements, with counts and quotes, of what raised an item's score."""
