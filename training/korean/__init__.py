"""Rebuild the Korean model."""
