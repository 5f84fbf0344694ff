"""Make a review set several times as large, with as many times the users and items.

Each copy is a town of its own. One review in ten is of a place in another town, so that the graph
stays connected. Sentences are shuffled and one word in a hundred is mistyped, so that no text
repeats and the vocabulary grows.
"""

import random
import re
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

AWAY_SHARE, TYPO_SHARE = 0.1, 0.01
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def varied(text: str, rng: random.Random) -> str:
    sentences = _SENTENCE_END.split(text)
    rng.shuffle(sentences)
    words = " ".join(sentences).split(" ")
    for at in rng.sample(range(len(words)), int(len(words) * TYPO_SHARE + rng.random())):
        word, cut = words[at], rng.randrange(len(words[at]) + 1)
        words[at] = word[:cut] + rng.choice("aeinorst") + word[cut:]
    return " ".join(words)


def with_columns(table: pa.Table, **columns: object) -> pa.Table:
    return pa.table({name: columns.get(name, table[name]) for name in table.column_names})


def multiply(source: Path, output: Path, times: int) -> None:
    reviews, items = (pq.read_table(source / f"{name}.parquet") for name in ("reviews", "items"))
    output.mkdir(parents=True, exist_ok=True)
    rng, towns = random.Random(0), range(times)
    for town in towns:
        copy = with_columns(
            reviews,
            user=[f"{user}-{town}" for user in reviews["user"].to_pylist()],
            item=[
                f"{item}-{rng.choice(towns) if rng.random() < AWAY_SHARE else town}"
                for item in reviews["item"].to_pylist()
            ],
            text=[varied(text or "", rng) for text in reviews["text"].to_pylist()],
        )
        pq.write_table(copy, output / f"reviews-{town}.parquet", row_group_size=50_000)
    places = [
        with_columns(
            items,
            item=[f"{item}-{town}" for item in items["item"].to_pylist()],
            lon=pc.add(items["lon"], town),
        )
        for town in towns
    ]
    pq.write_table(pa.concat_tables(places), output / "items.parquet")
