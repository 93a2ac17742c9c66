"""Twenty clients ask for plans, each as soon as it has its last answer, while the manuals are ingested once more.

uv run python -m benchmarks.serve_load MANUALS
"""

import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import httpx

from benchmarks.measuring import HEADWORKS, measured
from benchmarks.plan_speed import NOTES

CLIENTS = 20


def asking(port, notes, stop):
    connection, timings = http.client.HTTPConnection("127.0.0.1", port), []
    for note in cycle(notes):
        if stop.is_set():
            break
        start = time.perf_counter()
        connection.request("POST", "/api/plan", json.dumps({"note": note}), {"Content-Type": "application/json"})
        (answer := connection.getresponse()).read()
        timings.append((time.perf_counter() - start, answer.status))
    return timings


def under_load(name, port, notes, meanwhile):
    stop, start = threading.Event(), time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        shares = [clients.submit(asking, port, notes[n::CLIENTS], stop) for n in range(CLIENTS)]
        meanwhile()
        stop.set()
    seconds, statuses = zip(*(one for share in shares for one in share.result()), strict=True)
    median, high = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"{name}: {len(seconds)} plans in {time.perf_counter() - start:.0f} s,", end=" ")
    print(f"{sum(status != 200 for status in statuses)} errors; median {median:.2f} s, 95% {high:.2f} s", flush=True)
    return high


def ingest_again(client, manuals):
    """Each is a new edition to the byte: a zip file may end in anything."""
    files = [("files", (path.name, path.read_bytes() + b"\0")) for path in Path(manuals).glob("*.docx")]
    job = client.post("/api/documents", files=files, data={"replace": "true"}).json()
    while job["state"] in ("waiting", "running"):
        time.sleep(0.5)
        job = client.get(f"/api/jobs/{job['id']}").json()
    assert [file["result"] for file in job["files"]] == ["replaced"] * len(files), job


def main(manuals):
    notes = [json.loads(line)["note"] for line in NOTES.read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        command = [*HEADWORKS, "--store", Path(folder, "store")]
        measured(*command, "ingest", manuals)
        with subprocess.Popen([*command, "--json", "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
            client = httpx.Client(base_url=json.loads(server.stdout.readline())["url"], timeout=60, trust_env=False)
            try:
                client.get("/api/documents")
                busy = under_load(
                    "during an ingest", client.base_url.port, notes, lambda: ingest_again(client, manuals)
                )
                idle = under_load("with no ingest", client.base_url.port, notes, lambda: time.sleep(15))
            finally:
                server.terminate()
    print(f"the ingest makes the 95th percentile {busy / idle:.2f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])
