import html
import json
import re
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from aftertaste import AftertasteError, Workspace, analyze
from aftertaste.lang import LANGUAGES
from aftertaste.lang.datafiles import settings_of
from aftertaste.server.app import serve

TOKEN = "a-made-up-token-for-tests"
MARKUP = "<script>alert(1)</script>"


def plain(record):
    return json.loads(json.dumps(asdict(record), default=str))


def test_routes_give_the_same_records_as_python(client, sample):
    text = "😍 Superb ramen, but 배달 was slow."
    assert client.post("/v1/analyze", json={"text": text}).json() == plain(analyze(text))
    assert len(client.post("/v1/analyze", json={"texts": [text, ""]}).json()) == 2
    found = client.get("/v1/recommend?user=u01&want=ramen&like=&k=2").json()
    assert found == plain(sample.recommend("u01", want="ramen", k=2))
    assert client.get("/v1/items/steam").json() == plain(sample.report("steam"))
    drafts = client.post("/v1/draft", json={"keywords": ["ramen"], "intensity": 5, "n": 2}).json()
    assert drafts["generated"] is True and len(drafts["drafts"]) == 2
    assert client.get("/healthz").json() == {"status": "ok"}


@pytest.mark.parametrize(
    ("path", "body", "status", "says"),
    [
        ("/v1/recommend?k=101", None, 422, "k"),
        ("/v1/recommend?method=best", None, 404, "Choose from"),
        ("/v1/recommend?within=3", None, 400, "near"),
        ("/v1/items/stem", None, 404, "Nearest: steam"),
        ("/v1/nothing", None, 404, "Not Found"),
        ("/v1/analyze", "{}", 400, "either"),
        ("/v1/analyze", "{oops", 422, "JSON"),
        ("/v1/analyze", json.dumps({"texts": ["a"] * 101}), 422, "at most 100"),
        ("/v1/analyze", json.dumps({"text": "a" * (1 << 20)}), 413, "bytes"),
        ("/v1/draft", '{"keywords": [], "intensity": 3}', 400, "1 to 8 keywords"),
        ("/v1/draft", '{"keywords": "pho", "intensity": 6}', 422, "intensity"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_one_clear_line(client, path, body, status, says):
    headers = {"content-type": "application/json"}
    answer = client.post(path, content=body, headers=headers) if body else client.get(path)
    assert answer.status_code == status and says in answer.json()["detail"]


def test_only_loopback_names_are_served_without_a_token(client):
    for host, status in (
        ("localhost:80", 200),
        ("[::1]:80", 200),
        ("shop.example", 400),
        ("[", 400),
    ):
        answer = client.get("/healthz", headers={"host": host})
        assert answer.status_code == status
        assert "default-src 'none'" in answer.headers["content-security-policy"]


def test_a_token_guards_every_route(sample, client_of):
    guarded = client_of(sample, token=TOKEN)
    for path in ("/", "/healthz", "/openapi.json", "/v1/recommend"):
        assert guarded.get(path).status_code == 401
        assert guarded.get(path, auth=("me", "wrong")).status_code == 401
        assert guarded.get(path, auth=("me", TOKEN)).status_code == 200
        assert guarded.get(path, headers={"authorization": f"Bearer {TOKEN}"}).status_code == 200


def test_serving_is_refused_before_it_listens(sample):
    with pytest.raises(AftertasteError, match="AFTERTASTE_TOKEN"):
        serve(sample.path, "0.0.0.0", 0)
    with pytest.raises(AftertasteError, match="16 characters"):
        serve(sample.path, "127.0.0.1", 0, token="short")
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(AftertasteError, match="--port"),
    ):
        serve(sample.path, "127.0.0.1", taken.getsockname()[1])


def test_odd_ids_have_pages_and_text_stays_text(tmp_path, client_of):
    ids = ["a/b c", "..", "-x", "분식/집?#", "50% off", MARKUP]
    workspace = Workspace(tmp_path)
    workspace.build([{"item": item, "text": f"The soup {MARKUP} was superb."} for item in ids])
    client = client_of(workspace)
    links = re.findall(r'<th scope="row"><a href="([^"]+)"', client.get("/").text)
    pages = [client.get(html.unescape(link)).text for link in links]
    assert {html.unescape(re.search("<h1>(.*)</h1>", page)[1]) for page in pages} == set(ids)
    pages += [
        client.get(path, params={"q": MARKUP, "want": MARKUP, "keywords": MARKUP}).text
        for path in ("/", "/recommend", "/draft", f"/items/x{MARKUP}")
    ]
    pages.append(client.post("/analyze", data={"text": f"Great </textarea>{MARKUP} soup"}).text)
    assert all("<script" not in page for page in pages)


def test_a_build_is_picked_up_and_serving_writes_nothing(sample, tmp_path, client_of):
    workspace = Workspace(shutil.copytree(sample.path, tmp_path / "town"))
    client = client_of(workspace)
    with ThreadPoolExecutor(1) as pool:
        building = pool.submit(workspace.build, [{"item": "newcomer", "text": "Lovely pie."}])
        while not building.done():
            assert client.get("/v1/recommend?user=u01").status_code == 200
    assert building.result().added == client.get("/v1/items/newcomer").json()["reviews"] == 1

    manifest = workspace.path / "manifest.json"
    manifest.write_text(
        re.sub(r'"version": \d+', '"version": 0', manifest.read_text("utf-8")), "utf-8"
    )
    before = {path: path.stat().st_mtime_ns for path in workspace.path.rglob("*")}
    assert client.get("/healthz").status_code == client.get("/").status_code == 503
    assert {path: path.stat().st_mtime_ns for path in workspace.path.rglob("*")} == before


def test_each_language_words_everything():
    def names(table):
        return {
            name: names(value) if isinstance(value, dict) else 0 for name, value in table.items()
        }

    for file in ("pages", "reasons"):
        first, *others = (names(settings_of(code, file)) for code in LANGUAGES)
        assert all(other == first for other in others)


def test_the_api_keeps_to_its_specification(address):
    specification = schemathesis.openapi.from_url(f"{address}/openapi.json")
    conformance = [checks.status_code_conformance, checks.response_schema_conformance]
    operations = [result.ok() for result in specification.get_all_operations()]
    modes = list(schemathesis.GenerationMode)  # valid requests, and broken ones
    cases = [
        operation.as_strategy(generation_mode=mode)
        for operation in operations[:4]
        for mode in modes
    ]

    @settings(max_examples=200, suppress_health_check=list(HealthCheck))
    @given(st.one_of(cases))
    def ask(case):
        case.call_and_validate(checks=[not_a_server_error, *conformance])

    assert len(operations) == 5
    ask()
