"""Change a workspace: add reviews, derive its graph, and forget a user."""
