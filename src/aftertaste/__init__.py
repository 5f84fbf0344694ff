"""Opinions, a knowledge graph and explained recommendations from customer reviews."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from aftertaste.errors import AftertasteError

if TYPE_CHECKING:
    from aftertaste.analysis import Analyzer
    from aftertaste.analyzing import analyze
    from aftertaste.generate.drafter import Drafter
    from aftertaste.recommend.records import Reason, Recommendation, Recommendations
    from aftertaste.records import Analysis, Draft, Drafts, Opinion, Segment
    from aftertaste.report.records import Report
    from aftertaste.workspace import Workspace

__all__ = [
    "AftertasteError", "Analysis", "Analyzer", "Draft", "Drafter", "Drafts", "Opinion", "Reason",
    "Recommendation", "Recommendations", "Report", "Segment", "Workspace", "analyze",
]  # fmt: skip

# Loaded on first use, so that the command line starts at once.
_HOMES = {
    "Analysis": "records",
    "Analyzer": "analysis",
    "Draft": "records",
    "Drafter": "generate.drafter",
    "Drafts": "records",
    "Opinion": "records",
    "Reason": "recommend.records",
    "Recommendation": "recommend.records",
    "Recommendations": "recommend.records",
    "Report": "report.records",
    "Segment": "records",
    "Workspace": "workspace",
    "analyze": "analyzing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'aftertaste' has no attribute {name!r}")
    return getattr(import_module(f"aftertaste.{_HOMES[name]}"), name)
