"""Add reviews to a workspace: store them, analyse what has no analysis, derive, commit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.analysis import Analyzer
from aftertaste.build.derive import DeriveSettings
from aftertaste.build.forget import finish_forgetting
from aftertaste.build.options import AnalysisOptions, BuildOptions, BuildReport, DeriveOptions
from aftertaste.build.refresh import has_derived, with_derived
from aftertaste.errors import AftertasteError, unknown
from aftertaste.ingest import Inputs, KnownReviews, Source, Tally, in_batches, open_inputs
from aftertaste.ingest.attributes import merge
from aftertaste.output import write_tables
from aftertaste.plumbing.progress import progress
from aftertaste.read_options import ReadOptions
from aftertaste.runner import Runner
from aftertaste.settings import AnalysisSettings
from aftertaste.store import Manifest, Part, Snapshot, StoredFile, Writer, open_writer

MOST_REVIEWS = 25_000_000  # the index of as many long reviews nears its 32-bit offsets
_Stored = tuple[StoredFile, int]  # a part's reviews, and how many they are


def build(
    folder: Path, sources: Sequence[Source], items: Source | None, options: BuildOptions
) -> BuildReport:
    """With no sources this repairs the workspace, and applies any new settings."""
    for name in options.keys() - BuildOptions.__annotations__.keys():
        raise unknown("option", name, BuildOptions.__annotations__)
    runner = Runner(options.get("workers"), options.get("ray"))
    reading: Any = _given(options, ReadOptions)
    with open_writer(folder, create=bool(sources)) as writer:
        finish_forgetting(writer)
        old = writer.snapshot.manifest
        with writer.undone_on_refusal():
            analyzer = _analyzer(old, _given(options, AnalysisOptions))
            deriving = old.settings.get("derive", {}) | _given(options, DeriveOptions)
            deriving = asdict(DeriveSettings(**deriving))
            with open_inputs(sources, reading, items=items) as inputs:
                added = _store_reviews(writer, inputs)
                stored = [(part.reviews, part.rows) for part in old.parts] + added
                _check_size(sum(rows for _, rows in stored), inputs.tally)
                attributes = _store_attributes(writer, inputs, stored)
        inputs.tally.report()

        parts, analysed = _analyse(writer, stored, analyzer, runner)
        new = replace(
            old,
            parts=parts,
            attributes=attributes,
            settings={"analysis": asdict(analyzer.settings), "derive": deriving},
            fingerprint=analyzer.fingerprint,
        )
        if not _is_same(new, old) or not has_derived(writer.snapshot, thorough=True):
            writer.commit(with_derived(writer, new))
            writer.sweep(old)  # readers may still hold the snapshot before this one
        problems = _list_problems(writer, inputs.tally) if sources else None
        return _report(writer.snapshot, parts[len(old.parts) :], inputs.tally, analysed, problems)


def _given(options: BuildOptions, group: type) -> dict[str, Any]:
    return {k: v for k, v in options.items() if k in group.__annotations__ and v is not None}


def _analyzer(manifest: Manifest, given: dict[str, Any]) -> Analyzer:
    """The workspace's analyzer, but for the settings that were given."""
    chosen = asdict(Analyzer(**given).settings)
    changes = {name: chosen[name] for name in ("words" if n == "lexicon" else n for n in given)}
    settings = AnalysisSettings(**manifest.settings.get("analysis", {}))
    return Analyzer.from_settings(replace(settings, **changes, mentions=True))


def _is_same(new: Manifest, old: Manifest) -> bool:
    """The fingerprint stands for the analysis settings, whose tuples JSON has made lists."""
    same_derive = new.settings["derive"] == old.settings.get("derive")
    return same_derive and replace(new, settings=old.settings) == old


def _store_reviews(writer: Writer, inputs: Inputs) -> list[_Stored]:
    known = KnownReviews()
    for part in writer.snapshot.manifest.parts:
        known.remember(writer.snapshot.read(part.reviews))
    stored = []
    with progress("Reading") as advance:
        for batch in in_batches(map(known.admit, inputs.blocks())):
            stored.append((writer.put("reviews", batch), len(batch)))
            advance(len(batch))
    remark = "had the id of a different review. Both are kept; the later id gains a suffix."
    inputs.tally.remark(known.renamed, remark)
    return stored


def _store_attributes(
    writer: Writer, inputs: Inputs, stored: list[_Stored]
) -> dict[str, StoredFile]:
    snapshot = writer.snapshot
    files = dict(snapshot.manifest.attributes)
    for file in files.values():
        snapshot.verified(file)
    if len(items := inputs.items()):
        files["items"] = writer.put("attributes", merge("item", [snapshot.items(), items]))
    if users := inputs.users():
        reviewers = pa.concat_tables(snapshot.read(file, ["user"]) for file, _ in stored)["user"]
        known = [table.filter(pc.is_in(table["user"], reviewers.drop_null())) for table in users]
        files["users"] = writer.put("attributes", merge("user", [snapshot.users(), *known]))
    return files


def _analyse(
    writer: Writer, stored: list[_Stored], analyzer: Analyzer, runner: Runner
) -> tuple[tuple[Part, ...], int]:
    """Give every part its analyses. Each is saved as it comes, for a rerun to find."""
    found = writer.find_analyses([file for file, _ in stored], analyzer.fingerprint)
    missing = [(file, rows) for file, rows in stored if file.path not in found]
    total = sum(rows for _, rows in missing)

    def batches() -> Iterator[pa.Table]:
        for file, _ in missing:
            yield writer.snapshot.read(file, ["review_id", "text", "stars"])

    with progress("Analysing", total) as advance:
        results = runner.map(analyzer, batches())
        for (file, rows), analyses in zip(missing, results, strict=True):
            found[file.path] = writer.put_analyses(file, analyzer.fingerprint, analyses)
            advance(rows)
    return tuple(Part(rows, file, found[file.path]) for file, rows in stored), total


def _check_size(reviews: int, tally: Tally) -> None:
    if reviews > MOST_REVIEWS:
        raise AftertasteError(
            f"A workspace holds up to {MOST_REVIEWS:,} reviews. Make one for each region."
        )
    if not reviews:
        for problem in tally.problems.slice(0, 1).to_pylist():
            raise AftertasteError(
                "No row could be used. Line {line} of {file}, for one, {reason}.".format(**problem)
            )
        raise AftertasteError("There are no reviews to build from.")


def _list_problems(writer: Writer, tally: Tally) -> Path | None:
    problems = tally.problems
    if not len(problems):
        writer.problems.unlink(missing_ok=True)
        return None
    write_tables([problems], problems.schema, writer.problems)
    return writer.problems


def _report(
    snapshot: Snapshot, added: Sequence[Part], tally: Tally, analysed: int, problems: Path | None
) -> BuildReport:
    statuses: Counter[str] = Counter()
    for part in added:
        statuses.update(snapshot.read(part.analyses, ["status"])["status"].to_pylist())
    return BuildReport(
        read=tally.read,
        added=statuses.total(),
        duplicates=tally.read - tally.rejected - statuses.total(),
        rejected=tally.rejected,
        empty=statuses["empty"],
        unsupported=statuses["unsupported"],
        too_long=statuses["too_long"],
        analysed=analysed,
        reviews=sum(part.rows for part in snapshot.manifest.parts),
        problems=problems,
    )
