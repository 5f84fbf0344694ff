"""Which items a request may be given."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.errors import AftertasteError, unknown
from aftertaste.graph.archive import folded
from aftertaste.graph.edges import whole
from aftertaste.graph.geography import kilometres, point
from aftertaste.graph.stored import Graph
from aftertaste.lang.tokens import Flags, Floats

NEAR_KM = 5.0


class Filters(TypedDict, total=False):
    category: str | Sequence[str]  # any of them
    city: str | Sequence[str]
    near: str | tuple[float, float]  # an item, "lat,lon" or (lat, lon)
    within: float  # kilometres from `near`
    exclude: str | Sequence[str]
    include_visited: bool
    include_closed: bool


def passing_items(graph: Graph, filters: Filters) -> Flags:
    """The items that pass, whoever asks."""
    for name in filters.keys() - Filters.__optional_keys__:
        raise unknown("filter", name, Filters.__annotations__)
    items = graph.items
    passing = graph.is_open | bool(filters.get("include_closed"))
    if category := filters.get("category"):
        lists = whole(items["categories"])
        owner = pc.list_parent_indices(lists).to_numpy()
        chosen = owner[_among("category", lists.flatten(), _several(category))]
        passing &= np.bincount(chosen, minlength=len(items)) > 0
    if city := filters.get("city"):
        passing &= _among("city", whole(items["city"]), _several(city))
    near, within = filters.get("near"), filters.get("within")
    if within is not None and (near is None or not within > 0):
        raise AftertasteError("--within takes a distance above 0 km, and a starting point: --near.")
    if near is not None:
        passing &= kilometres(graph.points, _origin(graph, near)) <= (within or NEAR_KM)
    passing[[graph.find_item(str(item)) for item in _several(filters.get("exclude", ()))]] = False
    return passing


def _several(values: str | Sequence[str]) -> Sequence[str]:
    return [values] if isinstance(values, str) else values


def _among(kind: str, values: pa.Array, chosen: Sequence[str]) -> Flags:
    if values.null_count == len(values):
        raise AftertasteError(f"No item has a {kind}. Build with an item file: --items FILE.")
    present, asked = folded(values), folded(pa.array(chosen, pa.string()))
    for name, found in zip(chosen, pc.is_in(asked, present).to_pylist(), strict=True):
        if not found:
            raise unknown(kind, name, values.drop_null().unique().sort().to_pylist())
    return pc.is_in(present, asked).to_numpy(zero_copy_only=False)


def _origin(graph: Graph, near: str | tuple[float, float]) -> Floats:
    if np.isnan(graph.points).all():
        raise AftertasteError("No item has coordinates. Build with lat and lon in --items FILE.")
    try:
        lat, lon = map(float, near.strip("() ").split(",") if isinstance(near, str) else near)
    except ValueError:
        origin = graph.points[graph.find_item(str(near))]
        if np.isnan(origin).any():
            raise AftertasteError(f"{near} has no coordinates.") from None
        return origin
    if not (abs(lat) <= 90 and abs(lon) <= 180):
        raise AftertasteError(f"{lat},{lon} is not on Earth. Give the latitude first.")
    return point(lat, lon)
