"""Measure the methods on the user's own data."""

from typing import Any

Figures = dict[str, Any]  # one row of results
