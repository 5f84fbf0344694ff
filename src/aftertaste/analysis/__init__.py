"""Read reviews into segments and opinions."""

from aftertaste.analysis.analyzer import Analyzer

__all__ = ["Analyzer"]
