"""The Arrow tables that pass between the layers."""

import pyarrow as pa

POLARITIES = ("negative", "neutral", "positive")
CATEGORIES = (
    "food",
    "drinks",
    "portion",
    "price",
    "service",
    "delivery",
    "ambience",
    "cleanliness",
    "location",
    "other",
)

# [start, end) in code points. Not a fixed-size list: Parquet cannot read those back when null.
SPAN = pa.list_(pa.int32())

REVIEWS = pa.schema(
    [
        pa.field("review_id", pa.string(), nullable=False),
        ("user", pa.string()),
        ("item", pa.string()),
        ("stars", pa.float64()),
        ("text", pa.string()),
        ("date", pa.date32()),
    ]
)

ITEMS = pa.schema(
    [
        pa.field("item", pa.string(), nullable=False),
        ("name", pa.string()),
        ("categories", pa.list_(pa.string())),
        ("city", pa.string()),
        ("lat", pa.float64()),
        ("lon", pa.float64()),
        ("is_open", pa.bool_()),
    ]
)

SEGMENT = pa.struct([("span", SPAN), ("score", pa.float64()), ("intensity", pa.int8())])

OPINION = pa.struct(
    [
        ("feature", pa.string()),
        ("category", pa.string()),
        ("feature_span", SPAN),
        ("opinion_span", SPAN),
        ("score", pa.float64()),
        ("intensity", pa.int8()),
        ("polarity", pa.string()),
        ("quote", pa.string()),
        ("descriptor", pa.string()),  # key of the opinion words: "spicy", "not spicy"
    ]
)

# A thing or an activity named without an opinion; the span is that of its clause.
MENTION = pa.struct([("feature", pa.string()), ("quote_span", SPAN)])

ANALYSES = pa.schema(
    [
        ("id", pa.string()),
        ("lang", pa.string()),
        ("status", pa.string()),
        ("problem", pa.string()),  # why the status is not "ok"
        ("score", pa.float64()),
        ("intensity", pa.int8()),
        ("segments", pa.list_(SEGMENT)),
        ("opinions", pa.list_(OPINION)),
        ("mentions", pa.list_(MENTION)),
    ]
)
