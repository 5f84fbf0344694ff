"""Recommendations with reasons, from the graph."""

# The keys of `scorers.SCORERS`, for help texts, which must not wait for NumPy.
METHODS = (
    "hybrid",
    "graph",
    "features",
    "similar-features",
    "similar-users",
    "similar-items",
    "popular",
    "item-knn",
    "ease",
    "als",
)
