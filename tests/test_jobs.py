"""Uploads are kept, resumed and accounted for; and other work goes on beside them."""

import shutil
import subprocess
import sys
import threading
import time
from contextlib import closing

import psutil
import pytest

from headworks import examples
from headworks.web.running import Runner
from headworks.workspace import HeadworksError, Workspace, jobs
from headworks.workspace.jobs import Announced
from headworks.workspace.steady import Steady
from tests import samples

JOB, BILL = "0123456789abcdef", "名称,单位,数量\n钢筋,t,100\n".encode()


def until(holds):
    for _ in range(1200):
        if found := holds():
            return found
        time.sleep(0.05)
    raise AssertionError("it never came about")


def ended(client, job_id):
    return until(lambda: (job := client.get(f"/api/jobs/{job_id}").json())["state"] in ("done", "failed") and job)


def manual(n, works=1):
    rows = [
        ["建筑物名称", "桩号", "风险事件"],
        *([f"{n}之{m}号渡槽", f"K{n}+{m:03}", "槽身渗漏"] for m in range(works)),
    ]
    return samples.html(f"柳{chr(0x6797 + n)}管理处风险手册", rows)


def test_a_job_outlives_a_kill_and_accounts_for_each_file_once_with_no_copy_left(serving, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    files = [("files", (f"{n}/手册.html", manual(n, 300))) for n in range(12)] + [("files", ("空.txt", b""))]
    with serving(tmp_path / "store.db") as client:
        job_id = client.post("/api/documents", files=files, data={"replace": "true"}).json()["id"]
        until(lambda: client.get(f"/api/jobs/{job_id}").json()["done"])
        client.server.kill()
    with Workspace(tmp_path / "store.db") as workspace:
        assert 0 < workspace.jobs().get(job_id).done < 13
    with serving(tmp_path / "store.db") as client:
        job = ended(client, job_id)
        assert len(client.get("/api/documents").json()) == 12
        assert "空.txt" in client.get("/documents").text
    expected = [*((f"{n}/手册.html", "added") for n in range(12)), ("空.txt", "refused")]
    assert ([(own["file"], own["result"]) for own in job["files"]], list(temporary.iterdir())) == (expected, [])


def test_a_file_that_is_oversize_or_never_sent_is_named_and_the_others_go_in(workspace, monkeypatch):
    own = workspace.jobs()
    files = [Announced("a.html"), Announced("大.pdf", size=201 << 20), Announced("b.html", "乙")]
    for _ in range(2):
        own.announce(JOB, "documents", files, "甲")
        own.receive(JOB, 0, manual(1))
    own.run(JOB)
    assert (own.get(JOB).state, own.get(JOB).awaited) == ("waiting", ("乙/b.html",))
    monkeypatch.setattr(jobs, "SECONDS_TO_WAIT_FOR_A_FILE", 0)
    causes = [file.cause and file.cause.key for file in own.get(JOB).files]
    assert (own.get(JOB).state, causes) == ("done", [None, "error.too_large", "error.never_arrived"])
    own.receive(JOB, 2, manual(2))
    own.run(JOB)
    assert [file.result for file in own.get(JOB).files] == ["added", "refused", "added"]


def test_a_file_that_nobody_waits_for_any_more_is_refused(workspace):
    workspace.jobs().announce(JOB, "documents", [Announced("a.html")], "甲")
    workspace.jobs().dismiss(JOB)
    with pytest.raises(HeadworksError, match="cancelled"):
        workspace.jobs().receive(JOB, 0, manual(1))


def test_a_job_that_fails_keeps_its_files_until_it_is_retried(workspace, monkeypatch):
    def full(*_):
        raise HeadworksError("error.store_disk", path="store", cause="full")

    own = workspace.jobs()
    own.announce(JOB, "documents", [Announced("a.html")], "甲")
    own.receive(JOB, 0, manual(1))
    with monkeypatch.context() as patched:
        patched.setattr("headworks.graph.store.Store.put", full)
        own.run(JOB)
    assert (own.get(JOB).error.key, own.get(JOB).files[0].cause.key) == ("error.store_disk", "error.not_reached")
    own.retry(JOB)
    own.run(own.claim(["documents"], 1))
    assert own.get(JOB).state == "running"
    own.let_go(JOB)
    assert (own.get(JOB).state, workspace.documents()[0].edition.uploader) == ("done", "甲")


def test_a_file_that_kills_its_reader_twice_is_refused_and_the_next_goes_in(workspace, tmp_path):
    own, killed = workspace.jobs(), set()
    own.announce(JOB, "bills", [Announced("a.csv"), Announced("b.csv")], "甲")
    for number in (0, 1):
        own.receive(JOB, number, BILL)

    def kill_two():
        for child in psutil.Process().children():
            if (
                child.status() != psutil.STATUS_ZOMBIE
                and "spawn_main" in str(child.cmdline())
                and child.pid not in before
            ):
                child.kill()
                killed.add(child.pid)
        return len(killed) == 2

    before = {child.pid for child in psutil.Process().children()}
    with closing(Runner(tmp_path / "store.db")):
        until(kill_two)
        until(lambda: own.get(JOB).has_ended)
    assert [file.cause and file.cause.key for file in own.get(JOB).files] == ["error.reader_killed", None]


def test_a_bill_is_counted_while_someone_else_s_review_is_at_a_standstill(serving, tmp_path):
    with Workspace(tmp_path / "store.db") as workspace:
        workspace.ingest(examples.documents("zh") / "青岚渠闸站设计规定.md")
        report = workspace.reviews().add("r.md", examples.report("zh").read_bytes())
    with serving(tmp_path / "store.db") as client:
        client.get(f"/api/review/{report}")
        (reviewer,) = (
            own for own in psutil.Process(client.server.pid).children() if "spawn_main" in str(own.cmdline())
        )
        reviewer.suspend()
        (reviewing := threading.Thread(target=client.get, args=[f"/api/review/{report}?standard=青岚"])).start()
        try:
            counted = client.post("/api/carbon", files={"file": ("b.csv", BILL)})
            assert (counted.json()["total_tco2e"], reviewing.is_alive()) == (234, True)
        finally:
            reviewer.resume()
            reviewing.join()
        both = client.post("/api/carbon", files=[("file", (name, BILL)) for name in ("c.csv", "d.csv")])
        assert (both.json()["error"]["code"], len(client.get("/api/carbon").json())) == ("one_file", 1)


def test_an_idle_workbench_leaves_the_store_s_own_file_whole(serving, tmp_path):
    def copied():
        shutil.copy(tmp_path / "store.db", copy := tmp_path / f"copy{time.monotonic_ns()}.db")
        with Workspace(copy) as workspace:
            return len(workspace.documents()) == 7

    with serving(tmp_path / "store.db") as client:
        client.get("/patrol")
        command = [
            sys.executable,
            "-m",
            "headworks",
            "--store",
            tmp_path / "store.db",
            "ingest",
            examples.documents("zh"),
        ]
        subprocess.run(command, check=True, capture_output=True)
        assert until(copied)


@pytest.fixture
def steady(workspace, tmp_path):
    workspace.ingest(examples.documents("zh") / "青岚管理处风险手册.md")
    with closing(Steady(tmp_path / "store.db")) as opened:
        yield opened


def test_questions_see_one_state_of_the_store_until_an_ingest_ends(workspace, steady, tmp_path):
    seen, files = [], (samples.manual(tmp_path), examples.documents("en") / "fenwick-manual.md")
    workspace.ingest(files, progress=lambda *_: seen.append(len(steady.workspace().documents())))
    assert (seen, len(steady.workspace().documents())) == ([1, 1, 1], 3)


def test_a_correction_shows_at_once_during_an_ingest_and_a_killed_one_is_not_waited_for(workspace, steady, tmp_path):
    script = "import sys, headworks.workspace as w\n"
    script += "w.Workspace(sys.argv[1]).ingest(sys.argv[2], progress=lambda n, _: n and input('\\n'))"
    command = [sys.executable, "-uc", script, tmp_path / "store.db", samples.manual(tmp_path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as ingest:
        ingest.stdout.readline()
        assert (float(steady.workspace().plan("芦花河渡槽漏水").risk_value), workspace.state()[1]) == (8.1, False)
        fact = next(own for own in workspace.show("芦花河渡槽").facts if own.relation == "has_value")
        workspace.corrections().change(fact.id, "12", author="甲", reason="复核")
        assert steady.workspace().plan("芦花河渡槽漏水").risk_value == 12
        ingest.kill()
    assert workspace.state()[1]
