"""Distances between places."""

import numpy as np
import pyarrow as pa

from aftertaste.lang.tokens import Floats

EARTH_RADIUS_KM = 6371.0


def on_globe(items: pa.Table) -> Floats:
    """Each item's point in space, in kilometres; NaN where it has no coordinates."""
    return point(items["lat"].to_numpy(), items["lon"].to_numpy())


def point(lat: Floats | float, lon: Floats | float) -> Floats:
    north, east = np.radians(lat), np.radians(lon)
    axes = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)
    return EARTH_RADIUS_KM * np.stack(axes, axis=-1)


def kilometres(points: Floats, origin: Floats) -> Floats:
    """Great-circle distances."""
    chord = np.linalg.norm(points - origin, axis=-1)
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chord / (2 * EARTH_RADIUS_KM), 1))
