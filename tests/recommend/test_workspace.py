"""Recommending, evaluating and exporting from a real workspace."""

import csv
import json
import subprocess
import sys
from dataclasses import asdict

import ladybug
import networkx
import pyarrow.parquet as pq
import pytest

from aftertaste import AftertasteError, Workspace
from aftertaste.export.graph import ENDS
from aftertaste.graph.stored import Graph
from aftertaste.store import Snapshot

ODD_NAME = 'Tom & "Jerry" <b>[red]\x0b'
REVIEWS = [
    ("u1", "A", 5, "The ramen was delicious."),
    ("u2", "B", 5, "The tacos were delicious."),
    ("u3", "C", 5, "The ramen was excellent. The staff were rude."),
    ("u4", "D", 5, "The tacos were excellent."),
    ("u4", "B", 4, "The salsa was fresh."),
    ("u3", "A", 4, "The broth was great."),
]


def written(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def built(folder, reviews=REVIEWS):
    source = written(folder / "reviews.csv", ["user", "item", "stars", "text"], reviews)
    items = written(
        folder / "items.csv", ["item", "name", "categories"], [("C", ODD_NAME, "Ramen")]
    )
    workspace = Workspace(folder / "town")
    workspace.build(source, items=items)
    source.unlink()
    return workspace


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return built(tmp_path_factory.mktemp("recommend"))


def command(*arguments):
    """Run in a new process, in which nothing can be unpickled."""
    program = (
        "import sys\n"
        "def refuse(event, details):\n"
        "    assert event != 'pickle.find_class', details\n"
        "sys.addaudithook(refuse)\n"
        "from aftertaste.cli import main; main()"
    )
    arguments = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(arguments, capture_output=True, encoding="utf-8", check=False)


def test_a_new_process_gives_the_same_answers(workspace, tmp_path):
    (tmp_path / "users.txt").write_text("u2\r\n\r\n guest \r\nu1", encoding="utf-8-sig")
    done = command("recommend", "-w", workspace.path, "--users", tmp_path / "users.txt", "--json")
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert answers == [asdict(workspace.recommend(user)) for user in ("u2", "guest", "u1")]
    assert [answers[n]["items"][0]["item"] for n in (0, 2)] == ["D", "C"]


def test_the_list_is_plain_text(workspace):
    done = command(
        "recommend", "-w", workspace.path, "--want", "ramen, zorblat", "--category", "ramen"
    )
    assert "Not found in any review: zorblat" in done.stdout
    assert ' 1. Tom & "Jerry" <b>[red]' in done.stdout
    assert "“The ramen was excellent.”" in done.stdout
    assert "\x0b" not in done.stdout


def test_a_mistake_is_one_line(workspace):
    done = command("recommend", "-w", workspace.path, "--like", "Z")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


def test_a_warm_workspace_sees_a_user_forgotten(tmp_path):
    workspace = built(tmp_path)
    assert workspace.recommend("u3").basis == "history"
    Workspace(workspace.path).forget("u3")
    assert workspace.recommend("u3").basis == "popular"


def test_evaluation_compares_extractors(tmp_path):
    reviews = [
        (
            f"u{user}",
            f"p{(user + 2 * n) % 12}",
            5,
            f"The {'ramen' if user % 2 else 'pizza'} was good.",
        )
        for user in range(20)
        for n in range(3)
    ]
    rows = built(tmp_path, reviews).evaluate_recommend(
        methods=["graph", "als"], extractors=["chunking"]
    )
    assert [(row["extractor"], row["method"], row["held_out"]) for row in rows] == [
        (extractor, method, "random")
        for extractor in ("learned", "chunking")
        for method in ("graph", "als")
    ]


def test_evaluation_says_what_it_needs(workspace):
    with pytest.raises(AftertasteError, match="Unknown method 'best'"):
        workspace.evaluate_recommend(methods=["best"])


TYPES = {
    "string": "STRING",
    "double": "DOUBLE",
    "float": "FLOAT",
    "int32": "INT32",
    "bool": "BOOLEAN",
}


@pytest.mark.parametrize("suffix", [".parquet", ".csv"])
def test_cypher_on_the_export_agrees_with_the_graph(workspace, tmp_path, suffix):
    for name in ("graph.parquet", "graph.csv"):
        workspace.export("graph", tmp_path / name)
    database = ladybug.Database(
        ":memory:", buffer_pool_size=2**28, max_num_threads=1, max_db_size=2**30
    )
    connection = ladybug.Connection(database)
    for table in ("User", "Service", "VF", *ENDS):
        fields = list(pq.read_schema(tmp_path / "graph.parquet" / f"{table}.parquet"))
        columns = [f"`{f.name}` {TYPES.get(str(f.type), 'STRING[]')}" for f in fields]
        if table in ENDS:
            ends = "FROM {} TO {}".format(*ENDS[table])
            connection.execute(f"CREATE REL TABLE {table}({', '.join([ends, *columns[2:]])})")
        else:
            key = f"PRIMARY KEY(`{fields[0].name}`)"
            connection.execute(f"CREATE NODE TABLE {table}({', '.join([*columns, key])})")
        file = (tmp_path / f"graph{suffix}" / f"{table}{suffix}").as_posix()
        connection.execute(f"COPY {table} FROM '{file}'" + " (header=true)" * (suffix == ".csv"))
    found = connection.execute(
        "MATCH (:User {user: 'u1'})-[f:FOCUSON]->(:VF)-[b:BELONGTO]->(s:Service) "
        "RETURN s.item, sum(f.attention * b.polarity) AS score ORDER BY score DESC"
    ).get_all()

    graph = Graph(Snapshot.open(workspace.path).derived)
    attention = graph.focuses_on.matrix(graph.focuses_on["attention"])[[graph.user_numbers["u1"]]]
    ours = (attention @ graph.belongs_to.matrix(graph.belongs_to["polarity"]).T).toarray()[0]
    assert dict(found) == pytest.approx(dict(zip(graph.item_ids, ours, strict=True)))
    unvisited = [item for item, _ in found if item != "A"]
    assert unvisited[0] == workspace.recommend("u1", method="features").items[0].item


def test_graphml_holds_the_same_graph(workspace, tmp_path):
    records = workspace.export("graph", tmp_path / "graph.graphml")
    graph = networkx.read_graphml(tmp_path / "graph.graphml")
    assert len(graph.nodes) + len(graph.edges) == records
    names = {data.get("name") for _, data in graph.nodes(data=True)}
    assert ODD_NAME.replace("\x0b", "\ufffd") in names
    for source, target, data in graph.edges(data=True):
        assert ENDS[data["graph_type"]] == tuple(
            graph.nodes[n]["graph_type"] for n in (source, target)
        )


def test_an_export_needs_a_known_format_outside_the_workspace(workspace, tmp_path):
    with pytest.raises(AftertasteError, match=r"\.graphml"):
        workspace.export("graph", tmp_path / "graph.xlsx")
    with pytest.raises(AftertasteError, match="inside"):
        workspace.export("graph", workspace.path / "graph.csv")
