"""Each feature through Python, the command line and HTTP, and its peer, on one set of reviews."""

import json
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from kiwipiepy import Kiwi
from scipy import sparse

from aftertaste import Drafter, Workspace, analyze
from aftertaste.graph.stored import Graph
from aftertaste.server.api import MOST_TEXTS
from aftertaste.store import Snapshot
from benchmarks.english_peers import SCORERS
from benchmarks.recommend_peers import BM25, fit_als
from benchmarks.timing import Server, command, ids, median, serving

WISHES = {
    "en": ["quiet place, spicy noodles, no long wait", "cheap tacos", "kind staff, good coffee"],
    "ko": ["조용하고 디저트 맛있는 곳", "웨이팅 없는 브런치", "친절한 직원, 넓은 좌석"],
}
KEYWORDS = {
    "en": ["laksa", "gyros, patio", "stale bread, kind waiter", "pho, price, service"],
    "ko": ["쌀국수", "족발, 포장", "식은 만두, 친절한 직원", "초밥, 가격, 배달"],
}
MANY_USERS, MANY_DRAFTS = 5000, 200


@dataclass(frozen=True)
class Row:
    """Seconds. Python and HTTP are warm; a command includes its start-up."""

    feature: str
    python: float
    command: float
    http: float | None = None
    peer: tuple[str, float] | None = None


@cache
def _analysis_peer(code: str) -> tuple[str, Callable[[list[str]], object]]:
    if code == "ko":
        kiwi = Kiwi()
        return "Kiwi's morphemes", lambda texts: list(kiwi.tokenize(texts))
    return "VADER", lambda texts: list(map(SCORERS["VADER"][0], texts))


class Features:
    def __init__(self, code: str, reviews: pa.Table, folder: Path) -> None:
        self.code, self.reviews, self.folder = code, reviews, folder
        self.file, self.town = folder / "reviews.parquet", Workspace(folder / "town")
        pq.write_table(reviews, self.file)

    def rows(self, with_drafts: bool) -> Iterator[Row]:
        yield self._build()
        with serving(self.town.path) as server:
            yield self._analyze(server)
            yield from self._recommend(server)
            yield from self._report(server)
            if with_drafts:
                yield from self._draft(server)
        yield from self._export()
        yield self._forget()

    def _on_town(self, *arguments: object) -> None:
        command(*arguments, "-w", self.town.path)

    def _build(self) -> Row:
        def afresh(build: Callable[[], object]) -> float:
            return median(lambda _: (shutil.rmtree(self.town.path, True), build()))

        by_python = afresh(lambda: self.town.build(self.file))
        return Row("build", by_python, afresh(lambda: self._on_town("build", self.file)))

    def _analyze(self, server: Server) -> Row:
        texts, send = self.reviews["text"].fill_null("").to_pylist(), server.client()
        bodies = [{"texts": texts[at : at + MOST_TEXTS]} for at in range(0, len(texts), MOST_TEXTS)]
        name, peer = _analysis_peer(self.code)
        over_http = median(lambda _: [send("/v1/analyze", body) for body in bodies])
        return Row(
            "analyze",
            median(lambda _: analyze(texts)),
            median(lambda _: command("analyze", "--input", self.file, "--json")),
            over_http,
            (name, median(lambda _: peer(texts))),
        )

    def _recommend(self, server: Server) -> Iterator[Row]:
        town, graph = self.town, Graph(Snapshot.open(self.town.path).derived)
        users = list(islice(cycle(ids(town.path, "user")), MANY_USERS))
        visits = sparse.csr_matrix(graph.visits.matrix(np.ones(len(graph.visits.target))))
        als, numbers = fit_als(visits), np.array([graph.user_numbers[user] for user in users])

        def asked(flag: str, inputs: list[str]) -> tuple[float, float, float]:
            send = server.client()
            over_http = median(lambda given: send(f"/v1/recommend?{flag}={quote(given)}"), inputs)
            return (
                median(lambda given: town.recommend(**{flag: given}), inputs),
                median(lambda given: self._on_town("recommend", f"--{flag}={given}"), inputs),
                over_http,
            )

        def by_als(rows: np.ndarray) -> object:
            return als.recommend(rows, visits[rows], N=min(10, visits.shape[1]))

        peer = "ALS, no reasons", median(by_als, numbers[:200, None])
        yield Row("recommend --user", *asked("user", users[:200]), peer)
        wishes = WISHES[self.code] * 30
        peer = "bm25s, no reasons", median(BM25(graph).searcher(), wishes)
        yield Row("recommend --want", *asked("want", wishes), peer)
        (listed := self.folder / "users.txt").write_text("\n".join(users), encoding="utf-8")
        yield Row(
            f"recommend --users, {MANY_USERS:,}",
            median(lambda _: list(town.recommend_many(users)), [0]),
            median(lambda _: self._on_town("recommend", "--users", listed, "--json"), [0]),
            peer=("ALS, no reasons", median(lambda _: by_als(numbers))),
        )

    def _report(self, server: Server) -> Iterator[Row]:
        items, send = ids(self.town.path, "item"), server.client()
        some, pages = list(islice(cycle(items), 200)), self.folder / "pages"
        over_http = median(lambda item: send(f"/v1/items/{quote(item, safe='')}"), some)
        yield Row(
            "report --item",
            median(self.town.report, some),
            median(lambda item: self._on_town("report", f"--item={item}"), some),
            over_http,
        )
        yield Row(
            f"report --all, {len(items):,}",
            median(lambda _: self.town.write_reports(pages), [0]),
            median(lambda _: self._on_town("report", "--all", "--output", pages), [0]),
        )

    def _draft(self, server: Server) -> Iterator[Row]:
        drafter, send, keywords = Drafter(), server.client(), KEYWORDS[self.code]
        asked = [{"keywords": keywords[n % 4], "intensity": n % 5 + 1} for n in range(MANY_DRAFTS)]
        over_http = median(lambda body: send("/v1/draft", body), asked)
        yield Row(
            "draft",
            median(lambda body: drafter.draft(**body), asked),
            median(lambda body: command("draft", *(f"--{k}={v}" for k, v in body.items())), asked),
            over_http,
        )
        (listed := self.folder / "asked.jsonl").write_text("\n".join(map(json.dumps, asked)))
        yield Row(
            f"draft --input, {MANY_DRAFTS}",
            median(lambda _: list(drafter.draft_many(tuple(b.values()) for b in asked)), [0]),
            median(lambda _: command("draft", "--input", listed, "--json"), [0]),
        )

    def _export(self) -> Iterator[Row]:
        for what, name in (("opinions", "o.csv"), ("graph", "g.parquet"), ("corpus", "c.parquet")):
            path = self.folder / name
            yield Row(
                f"export {what}",
                median(lambda _, what=what, path=path: self.town.export(what, path)),
                median(lambda _, what=what, path=path: self._on_town("export", what, "-o", path)),
            )

    def _forget(self) -> Row:
        user = ids(self.town.path, "user")[0]
        copy = shutil.copytree(self.town.path, self.folder / "copy")
        return Row(
            "forget",
            median(Workspace(copy).forget, [user]),
            median(lambda _: self._on_town("forget", f"--user={user}"), [0]),
        )
