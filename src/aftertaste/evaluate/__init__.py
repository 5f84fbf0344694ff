"""Measure the methods on the user's own data."""
