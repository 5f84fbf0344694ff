"""The blind questionnaire of Kim et al. (2022): pick the best of some shuffled drafts."""

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from aftertaste.errors import AftertasteError
from aftertaste.ingest import read_table
from aftertaste.output import write_tables
from aftertaste.records import Drafts

CRITERIA = ("naturalness", "grammar", "intensity_match", "keyword_fit")
QUESTIONS = 10
SHEET, KEY = "sheet.xlsx", "key.csv"
_PICKED = re.compile(r"[xXoO1vV✓✔○Xㅇ]|1\.0|(?i:yes|true)")


def write_questionnaire(answers: Mapping[str, Sequence[Drafts]], folder: Path) -> None:
    """`answers` are each model's, to the same requests. Only the key names the models."""
    rng = random.Random(0)
    asked = [row for row in zip(*answers.values(), strict=True) if all(a.drafts for a in row)]
    sheet, key = [], []
    for question, row in enumerate(asked[:QUESTIONS], 1):
        shown = [(model, a.drafts[0].text) for model, a in zip(answers, row, strict=True)]
        for option, (model, text) in enumerate(rng.sample(shown, len(shown)), 1):
            place = {"question": str(question), "option": str(option)}
            request = {"keywords": ", ".join(row[0].keywords), "intensity": row[0].intensity}
            sheet.append(
                place | request | {"text": text, "generated": True} | dict.fromkeys(CRITERIA, "")
            )
            key.append(place | {"model": model})
    if not sheet:
        raise AftertasteError(
            "No request was answered by every model, so there is no questionnaire."
        )
    for name, rows in ((SHEET, sheet), (KEY, key)):
        table = pa.Table.from_pylist(rows)
        write_tables([table], table.schema, folder / name)


def tally(key: Path, sheets: Sequence[Path]) -> list[dict[str, Any]]:
    """Each model's share of the picks on each criterion."""
    models = {(row["question"], row["option"]): row["model"] for row in _rows(key, ["model"])}
    picks: dict[str, Counter[str]] = {criterion: Counter() for criterion in CRITERIA}
    for sheet in sheets:
        rows = _rows(sheet, CRITERIA)
        for criterion in CRITERIA:
            marked = [row for row in rows if (row[criterion] or "").strip()]
            for row in marked:
                where = f"{sheet.name}, question {row['question']}, {criterion}"
                if (row["question"], row["option"]) not in models:
                    raise AftertasteError(f"{where}: {key.name} has no such option.")
                rivals = sum(other["question"] == row["question"] for other in marked)
                if rivals > 1 or not _PICKED.fullmatch(row[criterion].strip()):
                    raise AftertasteError(
                        f"{where}: mark one option with x, and leave the rest empty."
                    )
                picks[criterion][models[row["question"], row["option"]]] += 1
    return [
        {"method": model, "picks": sum(votes[model] for votes in picks.values())}
        | {name: votes[model] / max(votes.total(), 1) for name, votes in picks.items()}
        for model in sorted(set(models.values()))
    ]


def _rows(path: Path, columns: Sequence[str]) -> list[dict[str, Any]]:
    table = read_table(path)
    for name in ("question", "option", *columns):
        if name not in table.column_names:
            raise AftertasteError(
                f"{path.name} has no column {name!r}. Give the key, then the sheets."
            )
    return table.to_pylist()
