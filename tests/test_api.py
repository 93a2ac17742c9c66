"""The API and the guards of a real server."""

import io
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from headworks import examples
from headworks.messages import catalogue
from headworks.workspace import Workspace

NOTE = {"note": "青岚K15+500堤脚冒浑水"}
WEB = Path(__file__).parents[1] / "src/headworks/web"


def finished(client, started):
    while (job := client.get(f"/api/jobs/{started.json()['id']}").json())["state"] in ("waiting", "running"):
        time.sleep(0.1)
    return job


def code(answer):
    return answer.status_code, answer.json()["error"]["code"]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("served") / "store.db"


@pytest.fixture(scope="module")
def client(serving, store):
    with serving(store) as opened:
        assert finished(opened, opened.post("/api/examples"))["done"] == 7
        yield opened


@pytest.fixture(scope="module")
def guarded(serving, tmp_path_factory):
    """A client with no credentials, the headers of each role, and the store's path."""
    path = tmp_path_factory.mktemp("guarded") / "store.db"
    with Workspace(path) as workspace:
        workspace.ingest(examples.documents("zh"))
        workspace.accounts().add("editor", "correct horse", "editor")
        tokens = {role: workspace.accounts().token(f"{role} program", role) for role in ("reader", "editor")}
    with serving(path, "--allow-host", "canal.example") as opened:
        yield opened, {role: {"Authorization": f"Bearer {token}"} for role, token in tokens.items()}, path


def test_the_api_answers_as_the_command_does(client, store, headworks):
    report, bill = examples.report("zh"), examples.bill("zh")
    Path("p.toml").write_text("span_m = 105", encoding="utf-8")
    for answer, arguments in (
        (client.post("/api/plan", json=NOTE), ("plan", NOTE["note"])),
        (client.post("/api/respond", json={"text": "青岚水库垮坝"}), ("respond", "青岚水库垮坝")),
        (client.post("/api/review", files={"file": (report.name, report.read_bytes())}), ("review", report)),
        (client.post("/api/schemes/recommend", json={"span_m": 105}), ("schemes", "recommend", "p.toml")),
        (client.post("/api/carbon", files={"file": (bill.name, bill.read_bytes())}), ("carbon", bill)),
    ):
        # Only the wording of a remedy differs: a page has no options.
        served, printed = (
            re.sub(r'"text": "[^"]*--[^"]*"|"text": "没有排放因子"', "", text)
            for text in (answer.text, " ".join(headworks("--store", store, "--json", *arguments).out.split()))
        )
        assert re.sub(r"\s", "", served) == re.sub(r"\s", "", printed)


def test_an_entered_factor_counts_on_the_command_line_too_and_a_file_overrides_it(client, store, headworks):
    factor = {"name": "钢绞线", "kgco2e": 2500, "per": "t", "source": "fictional"}
    assert code(client.post("/api/factors", json=factor | {"per": "bags"})) == (400, "factor_per")
    assert client.post("/api/factors", json=factor).status_code == 204
    Path("bill.csv").write_text("名称,单位,数量\n钢绞线,t,2", encoding="utf-8")
    Path("own.csv").write_text("名称,因子,单位\n钢绞线,3000,kgCO2e/t", encoding="utf-8")
    totals = [
        headworks("--store", store, "--json", "carbon", "bill.csv", *more).json["total_tco2e"]
        for more in ((), ("--factors", "own.csv"))
    ]
    client.delete(f"/api/factors/{client.get('/api/factors').json()[0]['id']}")
    assert (totals, client.get("/api/factors").json()) == ([5, 6], [])


def test_a_mandatory_provision_allows_no_departure_and_a_mistyped_condition_is_refused(client):
    address = f"/api/review/{client.get('/api/review').json()[-1]['id']}"
    (failure,) = (
        f for f in client.get(address).json()["findings"] if f["verdict"] == "fail" and f["clause"] == "3.0.1"
    )
    assert code(client.put(f"{address}/departures/{failure['id']}", json={"reason": "x"})) == (400, "mandatory")
    assert code(client.put(f"{address}/conditions", json={"name": "颜色", "value": "红"})) == (400, "unused_condition")


def test_a_second_correction_to_a_clause_keeps_the_first_and_the_old_conditions(client):
    def rules():
        return next(c["rules"] for c in client.get("/api/rules").json()["clauses"] if c["number"] == "1.0.2")

    before = rules()
    for rule, limit in zip(before, ("≥ 120 m", "≥ 115 m"), strict=False):
        entry = {"clause": "1.0.2", "replaces": rule["id"], "property": "闸顶高程", "limit": limit}
        client.post("/api/rules/corrections", json=entry | {"keep_conditions": True})
    corrected = [rule["rule"] for rule in rules() if rule["corrected"]]
    client.post("/api/rules/corrections", json={"clause": "1.0.2", "restore": True})
    assert corrected == [
        "当 级别 = 1级：闸顶高程 ≥ 120 m",
        "当 级别 = 2级 或 级别 = 3级：闸顶高程 ≥ 115 m",
    ]
    assert rules() == before


def test_a_clause_is_confirmed_only_in_the_version_that_was_seen(client):
    which = {"clause": "2.0.4"}
    seen = client.get("/api/rules/clause", params=which)
    version = {"X-Clause-Version": seen.headers["x-clause-version"]}
    client.post("/api/rules/corrections", json=which | {"replaces": "all", "manual": True, "table": "表1"})
    stale = client.put("/api/rules/confirmations", json=which, headers=version)
    client.put("/api/rules/confirmations", json=which | {"sort": "builder"})
    confirmed = client.get("/api/rules/clause", params=which).json()
    report = f"/api/review/{client.get('/api/review').json()[0]['id']}"
    reviewed = [
        "2.0.4" in {own["clause"] for own in client.get(report, params={"all_clauses": every}).json()["findings"]}
        for every in (False, True)
    ]
    client.delete("/api/rules/confirmations", params=which)
    client.post("/api/rules/corrections", json=which | {"restore": True})
    assert code(stale) == (409, "clause_changed")
    assert (confirmed["sort"], confirmed["check"]["by"]) == ("builder", "person")
    assert [own["type"] for own in confirmed["rules"]] == ["manual"]
    assert reviewed == [False, True]
    assert client.get("/api/rules/clause", params=which).json() == seen.json()


def test_a_pack_is_refused_with_its_cause(client):
    def imported(content):
        return code(client.post("/api/rules/packs", files={"file": ("a.toml", content)}))

    assert code(client.get("/api/rules/pack")) == (400, "nothing_checked")
    assert imported(b"[[") == (400, "not_toml")
    assert code(client.delete("/api/rules/packs", params={"name": "GB/T 1-2000"})) == (404, "no_such_pack")
    assert client.get("/api/rules/packs").json() == []


def test_an_upload_cannot_choose_its_path_and_a_project_cannot_name_a_file(client, tmp_path):
    content = (examples.documents("zh") / "青岚管理处物资表.csv").read_bytes()
    job = finished(client, client.post("/api/documents", files={"files": (f"../..{tmp_path}/own.csv", content)}))
    assert (job["files"][0]["document"]["name"], list(tmp_path.iterdir())) == ("own.csv", [])
    finished(client, client.delete(f"/api/documents/{job['files'][0]['document']['id']}"))
    assert code(client.post("/api/schemes/recommend", json={"span_m": 9, "factors": "own.csv"})) == (422, "invalid")


def test_a_body_past_the_limit_is_refused_whether_or_not_it_says_its_length(client):
    chunks, headers = [b" " * 2**19] * 3, {"Content-Type": "application/json"}
    for content in (b"".join(chunks), iter(chunks)):
        assert code(client.post("/api/plan", content=content, headers=headers)) == (413, "too_large_a_request")
    with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
        connection.sendall(b"POST /api/documents HTTP/1.1\r\nHost: localhost\r\nContent-Length: 300000000\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost.other.example:80"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
    ],
)
def test_another_host_or_origin_is_refused(client, headers, status):
    answer = client.post("/api/plan", json=NOTE, headers=headers)
    assert (answer.status_code, "default-src 'none'" in answer.headers["content-security-policy"]) == (status, True)


def operations(client, headers):
    paths = client.get("/openapi.json", headers=headers).json()["paths"]
    return [(method, re.sub("{.*?}", "x", path)) for path, methods in paths.items() for method in methods]


def test_without_credentials_there_is_nothing_but_the_sign_in_page(guarded):
    client, roles, _ = guarded
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": "headworks_session=wrong"}):
        calls = [*operations(client, roles["reader"]), ("get", "/openapi.json")]
        assert {client.request(*call, headers=headers).status_code for call in calls} == {401}
        for path in ("/", "/patrol?note=x", "/static/workbench.js", "/source/x", "/absent", "/sign-in/../documents"):
            answer = client.get(path, headers=headers)
            assert (answer.headers["location"].partition("?")[0], answer.text) == ("/sign-in", "")
    assert "青岚" not in client.get("/sign-in").text


def test_a_reader_asks_and_looks_but_changes_nothing(guarded):
    client, roles, _ = guarded
    calls = operations(client, roles["reader"])
    allowed = [call for call in calls if client.request(*call, headers=roles["reader"]).status_code != 403]
    assert [path for method, path in allowed if method != "get"] == [
        "/api/plan",
        "/api/respond",
        "/api/schemes/recommend",
    ]
    assert client.delete("/api/factors/x", headers=roles["editor"] | {"Host": "canal.example"}).status_code == 204


def test_secrets_are_stored_hashed_a_removed_account_is_out_at_once_and_guessing_is_stopped(guarded):
    client, roles, path = guarded
    stored = b"".join(file.read_bytes() for file in path.parent.iterdir())
    assert [
        secret for secret in ("correct horse", roles["editor"]["Authorization"][7:]) if secret.encode() in stored
    ] == []
    signed = client.post("/sign-in?next=//other.example", data={"name": "editor", "password": "correct horse"})
    assert (signed.headers["location"], "HttpOnly" in signed.headers["set-cookie"]) == ("/", True)
    assert client.get("/api/documents").status_code == 200
    with Workspace(path) as workspace:
        workspace.accounts().remove("editor")
    assert client.get("/api/documents").status_code == 401
    client.cookies.clear()
    tries = [client.post("/sign-in", data={"name": "editor", "password": "guess"}).status_code for _ in range(11)]
    assert tries == [401] * 10 + [429]


@pytest.mark.parametrize("options", [("--host", "0.0.0.0"), ("--allow-host", "canal.example"), ("--proxy", "::1")])
def test_it_will_not_serve_others_without_an_account(headworks, options):
    done = headworks("serve", "--json", *options)
    assert (done.status, done.json["error"]["code"]) == (2, "needs_accounts")


def test_a_port_in_use_is_one_clear_line(client, headworks):
    assert headworks("serve", "--json", "--port", client.base_url.port).json["error"]["code"] == "cannot_listen"


def test_accounts_are_added_listed_and_removed_without_showing_a_secret(headworks, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("short\ncorrect horse\n"))
    assert headworks("accounts", "add", "甲", "--json").json["error"]["code"] == "short_password"
    assert headworks("accounts", "add", "甲", "--role", "editor").status == 0
    assert len(headworks("accounts", "token", "乙").out.strip()) == 43
    assert headworks("accounts", "remove", "乙", "--json").json == {
        "accounts": [{"name": "甲", "role": "editor", "kind": "password"}]
    }


def test_a_search_goes_on_past_its_first_page(client):
    def page(**more):
        return client.get("/api/graph/search", params={"text": "渠", **more})

    total = int(page().headers["x-total"])
    pages = [hit["id"] for offset in range(0, total, 7) for hit in page(offset=offset, limit=7).json()]
    assert (total > 14, pages) == (True, [hit["id"] for hit in page(limit=total).json()])


def test_a_stale_change_is_a_conflict_whether_it_is_known_by_a_revision_or_by_an_id(client):
    fact = next(f for f in client.get("/api/graph/entities/芦花河渡槽").json()["facts"] if f["relation"] == "has_value")
    first, second = (
        client.post(f"/api/facts/{fact['id']}/corrections", json={"to": to, "reason": "x"}) for to in ("12", "16")
    )
    client.delete(f"/api/corrections/{first.json()['id']}")
    seen = {"X-Revision": client.get("/api/factors").headers["x-revision"]}
    factors = [
        client.post("/api/factors", json={"name": "钢绞线", "kgco2e": n, "per": "t", "source": "x"}, headers=seen)
        for n in (1, 2)
    ]
    client.delete(f"/api/factors/{client.get('/api/factors').json()[0]['id']}")
    assert (code(second), factors[0].status_code, code(factors[1])) == (
        (409, "fact_changed"),
        204,
        (409, "changed_meanwhile"),
    )


def test_a_malformed_field_is_named_by_its_label_and_no_pattern_is_shown(client):
    bill = client.get("/api/carbon").json()[0]["id"]
    assert client.get(f"/api/carbon/{bill}?year=去年").json()["error"]["text"] == "年份不能是“去年”。"
    assert client.post("/api/facts/x/corrections", json={}).json()["error"]["text"] == "请填写理由。"


# No page or call of the workbench says these.
OF_THE_COMMAND_LINE = re.compile(
    r"(?:help|cli|train|exchange)\.|fuse\.how|edition\.kept|respond\.in_brief|error\.(?:neo4j|cypher|needs_(?:folder|output|train|accounts|ladybug)|"
    r"not_a_store|no_store|note_or_file|text_or_file|no_encoder|cannot_mask|cannot_listen|no_account|host)"
)


def test_no_message_sends_a_browser_s_user_to_the_command_line(client):
    assert "请补充或选择" in client.get("/patrol", params={"note": "堤脚冒浑水"}).text
    said = catalogue() | catalogue("web")
    with_commands = (
        key
        for key, texts in said.items()
        if re.search(r"(?<!-)--[a-z]|headworks [a-z]|fuse undo", " ".join(texts.values()))
    )
    assert [key for key in with_commands if not OF_THE_COMMAND_LINE.match(key)] == []


def test_every_word_of_the_pages_is_in_the_catalogues():
    pages = "".join(path.read_text(encoding="utf-8") for path in WEB.glob("templates/*.html"))
    named = {key if "." in key else f"web.{key}" for key in re.findall(r"""\bt\(["']([\w.]+)["'][,)]""", pages)}
    assert len(named) > 150
    assert named - catalogue().keys() - catalogue("web").keys() == set()


def test_generated_requests_meet_no_server_error_and_answers_fit_their_types(serving, tmp_path):
    with serving(tmp_path / "store.db") as client:
        finished(client, client.post("/api/examples"))
        # With real ids, requests get past "not found". What would remove them is left out.
        ids = {"report": client.get("/api/review").json()[0]["id"], "bill": client.get("/api/carbon").json()[0]["id"]}
        ids |= {"entity": "芦花河渡槽", "work": "芦花河渡槽", "scheme": "白苇港"}
        ids["document_id"] = client.get("/api/documents").json()[-1]["document"]["id"]
        ids["fact"] = client.get("/api/graph/entities/芦花河渡槽").json()["facts"][-1]["id"]
        settings = "".join(f'"path.{name}" = "{value}"\n' for name, value in ids.items())
        (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{settings}", encoding="utf-8")
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{client.base_url}/openapi.json", "--seed=1"]
        command += ["--checks=not_a_server_error,response_schema_conformance", "--max-examples=8"]
        command += [
            "--phases=fuzzing",
            "--exclude-name-regex=^DELETE .*(id|report|bill)}$|examples|reread",
            "--generation-database=none",
        ]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, re.search(r"Tested: \d\d", done.stdout) is not None) == (0, True), done.stdout
