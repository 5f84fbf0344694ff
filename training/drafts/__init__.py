"""Rebuild the generators that ship."""
