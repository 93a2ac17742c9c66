"""Run in a fresh installation with no extras, away from the source: `demo` and `serve` must work."""

import json
import re
import subprocess
import sys
import time
import urllib.request
from importlib.util import find_spec

HEADWORKS = [sys.executable, "-m", "headworks"]
assert not any(map(find_spec, ("torch", "onnxruntime", "rapidocr", "ladybug", "gensim", "sklearn")))
for language in ("zh", "en"):
    subprocess.run([*HEADWORKS, "--lang", language, "demo"], stdout=subprocess.DEVNULL, check=True)
subprocess.run([*HEADWORKS, "demo", "-o", "plan.docx"], stdout=subprocess.DEVNULL, check=True)

with subprocess.Popen([*HEADWORKS, "--json", "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
    try:
        base, opener = (
            json.loads(server.stdout.readline())["url"],
            urllib.request.build_opener(urllib.request.ProxyHandler({})),
        )

        def get(path, body=None):
            return opener.open(base + path, body, timeout=60).read().decode()

        job = json.loads(get("/api/examples?lang=en", b""))
        while job["state"] in ("waiting", "running"):
            time.sleep(0.2)
            job = json.loads(get(f"/api/jobs/{job['id']}"))
        assert "Seepage failure" in get("/patrol?note=K15%2B500+muddy+water+is+welling+up+at+the+toe")
        assets = re.findall(r'"(/static/[^"]+)"', get("/graph"))
        assert "/static/vendor/cytoscape.min.js" in assets and all(map(get, assets))
        assert "/api/plan" in get("/openapi.json")
    finally:
        server.terminate()
