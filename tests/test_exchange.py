"""Exports, imports, Cypher, and a real Neo4j."""

import csv
import gzip
import json
import os
import re
import signal
import socket
import socketserver
import subprocess
import sys
import threading
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import networkx
import pytest
import rdflib

from headworks import examples
from headworks.graph.exchange.cypher import check, on_server
from headworks.graph.exchange.server import Server
from headworks.workspace import HeadworksError, Workspace
from headworks.workspace.rule_triples import DERIVED_KINDS, DERIVED_RELATIONS

AWKWARD = [
    "a\"b'c",
    "`) DETACH DELETE n //",
    "back\\slash\\",
    "two\nlines",
    "=1+cmd|' /C calc'!A0",
    "<b>&]]>",
    "$x, {y}",
    "𠮷",
]
QUERIES = re.findall(
    r"```cypher\n(.*?)```", (Path(__file__).parents[1] / "docs/neo4j.md").read_text("utf-8"), re.DOTALL
)
PASSWORD = "only-for-tests"


def needs(what, found):
    if not found:
        pytest.skip(f"needs {what}; see .ci/run")
    return found


@pytest.fixture
def ladybug():
    from importlib.util import find_spec

    needs("the ladybug extra", find_spec("ladybug"))


@pytest.fixture
def neo4j(monkeypatch):
    """Runs Cypher on an emptied server, which the settings then name."""
    uri = needs("a Neo4j that may be emptied, in HEADWORKS_TEST_NEO4J", os.environ.get("HEADWORKS_TEST_NEO4J"))
    for name, value in {"URI": uri, "USERNAME": "tester", "PASSWORD": PASSWORD}.items():
        monkeypatch.setenv(f"NEO4J_{name}", value)
    with Server.from_environment().session() as session:
        session.run("MATCH (n) DETACH DELETE n").consume()
        yield lambda query: session.run(query).values()


@pytest.fixture
def awkward(workspace, tmp_path):
    (tmp_path / "t.json").write_text(json.dumps([["管涌", "has_factor", name] for name in AWKWARD]))
    workspace.ingest([tmp_path / "t.json", examples.documents("zh") / "青岚管理处风险手册.md"])
    return workspace


def counts(workspace):
    status, exported = workspace.status(), list(workspace.export())
    # `status` leaves out the triples that are derived from rules.
    ends = {own["id"]: own["kind"] for own in exported if own["type"] == "entity" and own["kind"] in DERIVED_KINDS}
    triples = (own["relation"] for own in exported if own["type"] == "fact" and own["relation"] in DERIVED_RELATIONS)
    entities, facts = Counter(status.entities) + Counter(ends.values()), Counter(status.facts) + Counter(triples)
    labels = Counter({kind.title().replace("_", ""): count for kind, count in entities.items()})
    return labels + Counter({relation.upper(): count for relation, count in facts.items()})


def counts_in(neo4j):
    nodes = neo4j("MATCH (n:Headworks) RETURN [l IN labels(n) WHERE l <> 'Headworks'][0], count(*)")
    return dict(nodes + neo4j("MATCH (:Headworks)-[r]->(:Headworks) RETURN type(r), count(*)"))


def test_graphml_has_every_name_and_fact_with_its_evidence(awkward, tmp_path):
    with (tmp_path / "a.graphml").open("wb") as file:
        awkward.exchange().write_graphml(file)
    graph = networkx.read_graphml(tmp_path / "a.graphml", force_multigraph=True)
    assert Counter(own for *_, own in (*graph.nodes(data="label"), *graph.edges(data="type"))) == counts(awkward)
    assert {own["quote"] for *_, own in graph.edges(data=True) if own["document"] == "t.json"} == set(AWKWARD)
    assert {name for _, name in graph.nodes(data="name")} > set(AWKWARD)


def test_turtle_has_every_name_and_fact_with_its_evidence(awkward, headworks):
    graph = rdflib.Graph().parse(data=headworks("--store", "store.db", "export", "--format", "ttl").out)
    found = graph.query("SELECT ?name ?quote { ?f hw:document 't.json'; hw:quote ?quote; rdf:object/rdfs:label ?name }")
    assert {(str(name), str(quote)) for name, quote in found} == {(name, name) for name in AWKWARD}
    assert len(set(graph.subjects(rdflib.RDF.type, rdflib.RDF.Statement))) == sum(awkward.status().facts.values())


def test_csv_keeps_a_formula_as_it_is_and_away_from_a_spreadsheet(awkward, canal, tmp_path):
    nodes, _ = awkward.exchange().write_csv(tmp_path / "out")
    assert sorted(file.name for file in nodes.parent.iterdir()) == ["nodes.csv.gz", "relationships.csv.gz"]
    with gzip.open(nodes, "rt", encoding="utf-8", newline="") as file:
        assert {row["name"] for row in csv.DictReader(file)} > set(AWKWARD)
    assert [file.name for file in canal.exchange().write_csv(tmp_path / "plain")] == ["nodes.csv", "relationships.csv"]


def test_neo4j_admin_imports_the_csv_whole(awkward, headworks, tmp_path):
    jars = needs("Neo4j's jars, in HEADWORKS_TEST_JARS", os.environ.get("HEADWORKS_TEST_JARS"))
    command = headworks("--store", "store.db", "export", "--format", "csv", "-o", "out").out.splitlines()[-1].split()
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf/neo4j.conf").touch()
    java = ["java", "--add-opens=java.base/java.nio=ALL-UNNAMED", "-cp", f"{jars}/*", "org.neo4j.cli.AdminTool"]
    home = os.environ | {"NEO4J_HOME": str(tmp_path), "NEO4J_CONF": str(tmp_path / "conf")}
    done = subprocess.run([*java, *command[1:]], env=home, capture_output=True, text=True, check=False)
    status = awkward.status()
    assert f"{sum(status.entities.values())} nodes" in done.stdout, done.stderr
    assert f"{sum(status.facts.values())} relationships" in done.stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "知识表\n\n头实体;关系;尾实体\n柳桥;风险量值;4.0\n\n"),
        ("a.CSV", "Subject,Subject Kind,Relation,Object\r\n柳桥,工程,HAS_VALUE,4.0\r\n"),
        ("a.json", '{"triples": [{"head": "柳桥", "predicate": "has value", "tail": 4.0}]}'),
        ("a.json", '[["柳桥", "has_value", "4.0"]]'),
        ("a.jsonl", '{"subject": "柳桥", "relation": "has_value", "object": "4.0"}\n' * 2),
    ],
)
def test_triples_are_imported_cited_and_kept_out_of_the_answers(workspace, tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("gbk"))
    workspace.ingest([tmp_path / name, examples.documents("zh") / "青岚管理处风险手册.md"])
    (fact,) = workspace.show("柳桥").facts
    assert (fact.relation, fact.object.name, fact.source.document) == ("has_value", "4.0", name)
    assert workspace.plan("芦花河渡槽漏水").status == "ok"


def test_a_triple_that_does_not_fit_the_ontology_is_reported_with_its_row(workspace, tmp_path):
    (tmp_path / "a.csv").write_text("subject,relation,object\na,has_factor,b\na,likes,b\na,located_in,b\na,,b\n")
    (outcome,) = workspace.ingest(tmp_path / "a.csv")
    found = [(own.locator.row, own.message.key.rpartition("_")[2]) for own in outcome.notices]
    assert found == [(3, "relation"), (4, "ambiguous"), (5, "incomplete")]


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n) DETACH DELETE n",
        "match (n) /* x */ sEt n.a = 1",
        "LOAD CSV FROM 'file:///a' AS r RETURN r",
        "WITH 1.LOAD FROM 'a.csv' RETURN *",
        "RETURN 1; EXPORT DATABASE 'x'",
        "WITH 1 AS a CALL read_csv_serial('a') RETURN *",
        "RETURN '//' AS a, '\\\\' AS b CREATE (n)",
        "INSTALL json",
        "",
    ],
)
def test_a_query_that_does_more_than_read_is_refused(query):
    with pytest.raises(HeadworksError, match="only reads"):
        check(query)


# Neo4j reads each of these as a query that goes on to load a file.
HIDDEN_LOADS = [
    r"WITH 1 AS a \u004cOAD CSV FROM $file AS row RETURN row",
    r"WITH 1 AS a LO\u0041D CSV FROM $file AS row RETURN row",
    r"WITH 1 AS a \u+04cOAD CSV FROM $file AS row RETURN row",
    r"WITH 1 AS a\u202fLOAD CSV FROM $file AS row RETURN row",
    r"WITH 'a\u0027 AS a LOAD CSV FROM $file AS row RETURN row //'",
    r"WITH 'a\\\u0027 AS a LOAD CSV FROM $file AS row RETURN row //'",
    r"WITH 'a\u005c\' AS a LOAD CSV FROM $file AS row RETURN row //'",
    r'WITH "a\u0022 AS a LOAD CSV FROM $file AS row RETURN row //"',
    r"WITH 1 AS `a\u0060 LOAD CSV FROM $file AS row RETURN row //`",
    r"WITH 1 AS a // \u000a LOAD CSV FROM $file AS row RETURN row",
    r"WITH 1 AS a /* *\u002f LOAD CSV FROM $file AS row RETURN row // */",
]


@pytest.mark.parametrize("query", [*HIDDEN_LOADS, r"WITH 1 AS a \uu004cOAD CSV FROM $file AS row RETURN row"])
def test_an_escape_that_could_hide_a_clause_is_refused(query):
    with pytest.raises(HeadworksError, match="cannot use the escape"):
        check(query)


@pytest.mark.parametrize("query", HIDDEN_LOADS)
def test_an_escape_with_which_neo4j_would_read_a_file_never_reaches_it(workspace, neo4j, tmp_path, query):
    (tmp_path / "scratch.csv").write_text("private")
    parameters = {"file": (tmp_path / "scratch.csv").as_uri()}
    assert on_server(Server.from_environment(), query, parameters).rows == ((["private"],),)
    with pytest.raises(HeadworksError, match="cannot use the escape"):
        workspace.exchange().cypher(query, parameters)


def test_a_string_may_escape_letters_beyond_ascii_and_backslashes(workspace, neo4j):
    query = r"RETURN '\u6e20\u00E9\ud842\udfb7', 'C:\\users\\u004c'"
    assert workspace.exchange().cypher(query).rows == (("渠é𠮷", r"C:\users\u004c"),)


def test_the_embedded_copy_keeps_names_and_follows_the_store(awkward, ladybug):
    def factors():
        query = "// set\nMATCH (e:Event {name: $e})-[r:HAS_FACTOR]->(f) WHERE f.name <> 'delete; it' RETURN f, r.scope;"
        return {(row[0]["name"], row[1]) for row in awkward.exchange().cypher(query, {"e": "管涌"}).rows}

    assert factors() == {(name, "") for name in AWKWARD}
    awkward.remove("t.json")
    assert factors() == set()
    with pytest.raises(HeadworksError, match="The query failed"):
        awkward.exchange().cypher("MATCH (")


def test_a_push_keeps_names_and_then_sends_only_what_changed(awkward, neo4j, ladybug):
    exchange = awkward.exchange()
    exchange.push()
    assert counts_in(neo4j) == counts(awkward)
    assert {name for (name,) in neo4j("MATCH (:Event {name: '管涌'})-[:HAS_FACTOR]->(f) RETURN f.name")} == set(AWKWARD)
    path = "MATCH p = (:Office)-[:LOCATED_IN]->() RETURN p"
    assert exchange.cypher(path).rows == exchange.cypher(path, embedded=True).rows != ()
    (value,) = (fact for fact in awkward.show("芦花河渡槽").facts if fact.relation == "has_value")
    awkward.corrections().change(value.id, "12", author="甲", reason="复核")
    # The level follows the value, so two relationships are replaced.
    assert [tuple(vars(exchange.push()).values())[3:] for _ in range(2)] == [(1, 2, 0, 2), (0, 0, 0, 0)]
    awkward.fusion().accept("渠坡失稳", "边坡塌滑")
    assert exchange.push().nodes_removed == 1
    assert counts_in(neo4j) == counts(awkward)


def test_a_push_leaves_what_is_not_ours(awkward, canal, neo4j):
    awkward.exchange().push()
    neo4j("MATCH (w:Work {name: '芦花河渡槽'}) SET w.note = 'mine' CREATE (:Work {id: w.id})-[:WATCHES]->(w)")
    with pytest.raises(HeadworksError, match="another store's graph"):
        canal.exchange().push()
    for document in awkward.status().documents:
        awkward.remove(document.document.id)
    awkward.exchange().push()
    assert neo4j("MATCH (a)-[:WATCHES]->(b) RETURN labels(a), labels(b), b.note") == [
        [["Work"], ["HeadworksRemoved"], "mine"]
    ]
    assert neo4j("MATCH (n) RETURN count(n)") == [[2]]


@pytest.mark.parametrize("has_the_old_index", [False, True])
def test_a_very_long_name_arrives_whole(workspace, neo4j, tmp_path, has_the_old_index):
    if has_the_old_index:
        neo4j("CREATE INDEX headworks_name IF NOT EXISTS FOR (n:Headworks) ON (n.name)")
        neo4j("CALL db.awaitIndexes()")
    # Its 45,000 bytes or so are too many for a range index and for a text index.
    name = "。".join(["渠堤渗水"] * 3000)
    (tmp_path / "long.json").write_text(json.dumps([["管涌", "has_factor", name]]))
    workspace.ingest(tmp_path / "long.json")
    workspace.exchange().push()
    assert workspace.exchange().cypher("MATCH (f:Factor) RETURN f.name").rows == ((name,),)


def test_each_remedy_for_another_stores_graph_is_one_that_community_has(awkward, canal, neo4j):
    awkward.exchange().push()
    with pytest.raises(HeadworksError, match="Add --replace to overwrite it, or point NEO4J_URI at another server"):
        canal.exchange().push()
    canal.exchange().push(replace=True)
    assert counts_in(neo4j) == counts(canal)


def test_a_push_that_is_killed_halfway_is_finished_by_the_next(awkward, neo4j, tmp_path):
    kill = "lambda done, total: 2 * done > total and os.kill(os.getpid(), 9)"
    script = f"""import os, sys, headworks.workspace as w, headworks.graph.exchange.push as p
p._BATCH = 20
w.Workspace(sys.argv[1]).exchange().push(progress={kill})"""
    assert (
        subprocess.run([sys.executable, "-c", script, tmp_path / "store.db"], check=False).returncode == -signal.SIGKILL
    )
    pushed = awkward.exchange().push()
    assert 0 < pushed.relationships_sent < pushed.relationships
    assert counts_in(neo4j) == counts(awkward)


def test_the_real_manuals_give_the_same_counts_and_rows_on_both_engines(shared, neo4j, ladybug, tmp_path):
    with Workspace(tmp_path / "store.db") as workspace:
        workspace.ingest(shared / "data/manuals")
        exchange = workspace.exchange()
        for removed in (None, workspace.status().documents[0].document.id):
            if removed:
                workspace.remove(removed)
            exchange.push()
            assert counts_in(neo4j) == counts(workspace)
            rows = [[exchange.cypher(query, embedded=own).rows for query in QUERIES] for own in (False, True)]
            assert rows[0] == rows[1]
            assert len(list(filter(None, rows[0]))) == 4


def failed_push(headworks, tmp_path):
    headworks("ingest", examples.documents("zh") / "青岚管理处风险手册.md")
    before, done = (tmp_path / "headworks.db").read_bytes(), headworks("--lang", "en", "neo4j", "push")
    assert (done.status, done.out, len(done.err.splitlines())) == (2, "", 1)
    assert "s3cret" not in done.err
    assert (tmp_path / "headworks.db").read_bytes() == before
    return done.err


def test_a_refused_password_is_one_line(neo4j, headworks, tmp_path, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "s3cret")
    assert "refused the user tester" in failed_push(headworks, tmp_path)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_database_that_does_not_exist_is_named(neo4j, headworks, tmp_path, monkeypatch, scheme):
    monkeypatch.setenv("NEO4J_URI", os.environ["NEO4J_URI"].replace("bolt", scheme))
    monkeypatch.setenv("NEO4J_DATABASE", "second")
    said = "has no database “second”, which NEO4J_DATABASE names"
    assert said in failed_push(headworks, tmp_path)
    assert said in headworks("--lang", "en", "cypher", "RETURN 1").err


def packed(value):
    """Returns a short text, list or mapping in Bolt's encoding."""
    if isinstance(value, str):
        return bytes([0xD0, len(value)]) + value.encode("ascii")
    if isinstance(value, list):
        return bytes([0x90 + len(value)]) + b"".join(map(packed, value))
    return bytes([0xA0 + len(value)]) + b"".join(packed(key) + packed(own) for key, own in value.items())


@contextmanager
def older_server(version, bolt):
    """Gives the address of a stand-in that speaks an older Bolt, and answers every request with no rows and a hint."""
    hint = {"code": "Neo.ClientNotification.Statement.UnknownLabelWarning", "severity": "WARNING"}
    welcome, no_rows = {"server": f"Neo4j/{version}"}, {"fields": ["a"], "notifications": [hint]}

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            self.rfile.read(20)
            self.wfile.write(bytes([0, 0, bolt[1], bolt[0]]))
            answer = welcome
            while header := self.rfile.read(2):
                # A chunk of no length ends a request.
                if not self.rfile.read(int.from_bytes(header)):
                    success = b"\xb1\x70" + packed(answer)
                    self.wfile.write(len(success).to_bytes(2) + success + bytes(2))
                    answer = no_rows

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"bolt://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def test_a_server_that_is_too_old_is_given_its_version_and_the_least(headworks, tmp_path, monkeypatch):
    with older_server("4.4.40", bolt=(4, 4)) as uri:
        monkeypatch.setenv("NEO4J_URI", uri)
        assert "is version 4.4.40, and Headworks needs 5.0 or later" in failed_push(headworks, tmp_path)
        assert "版本是 4.4.40，Headworks 需要 5.0 或更高版本" in headworks("--lang", "zh", "cypher", "RETURN 1").err


def test_a_server_that_cannot_filter_its_hints_is_used_and_they_are_not_printed(workspace, tmp_path, monkeypatch):
    """The command has a process of its own, since pytest would catch what is logged."""
    command = [sys.executable, "-m", "headworks", "--store", tmp_path / "store.db", "--json", "cypher", "RETURN 1 AS a"]
    with older_server("5.1.0", bolt=(5, 0)) as uri:
        monkeypatch.setenv("NEO4J_URI", uri)
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["columns"] == ["a"]


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ("bolt://", "does not answer"),
        ("neo4j://", "does not answer"),
        ("bolt://me:s3cret@", "no name or password"),
        ("http://", "should be like"),
    ],
)
def test_a_server_that_is_down_or_misnamed_is_one_line(headworks, tmp_path, monkeypatch, form, said):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"{form}127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("NEO4J_PASSWORD", "s3cret")
        assert said in failed_push(headworks, tmp_path)
