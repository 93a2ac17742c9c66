"""Whether a review gives the same verdicts when the standard and the report are PDFs, printed by two programs.

uv run python -m benchmarks.pdf_reviews CASES WORK [STANDARD]

Each folder of CASES has reports, and a standard.md; STANDARD stands in where it has none. WORK keeps the PDFs.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from headworks.compliance.review import WORST_FIRST
from headworks.workspace import Workspace

STYLE = "<meta charset='utf-8'><style>table { border-collapse: collapse } td, th { padding: 3px 6px }</style>"


def as_html(path, folder):
    if path.suffix != ".md":
        return path
    markdown = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable(["list", "code"])
    body = markdown.render(path.read_text(encoding="utf-8")).replace("<table>", "<table border='1'>")
    (page := folder / f"{path.stem}.html").write_text(f"<!doctype html>{STYLE}{body}", encoding="utf-8")
    return page


def printed(path, folder, program):
    """Chromium adds a running header and page numbers. Word files always go through LibreOffice."""
    if (pdf := folder / f"{path.stem}.pdf").exists():
        return pdf
    folder.mkdir(parents=True, exist_ok=True)
    page = as_html(path, folder).resolve()
    if program == "chromium" and page.suffix == ".html":
        with sync_playwright() as playwright:
            tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            tab.goto(page.as_uri())
            margins = dict.fromkeys(("top", "bottom", "left", "right"), "22mm")
            line = "<div style='font-size: 9px; margin: auto'>{}</div>".format
            running = {"header_template": line("A running header"), "footer_template": line("<i class=pageNumber></i>")}
            tab.pdf(path=pdf, format="A4", margin=margins, display_header_footer=True, **running)
    else:
        subprocess.run(["soffice", "--headless", "--convert-to", "pdf", "--outdir", folder, page], capture_output=True)
    return pdf


def verdicts(standard, reports):
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "store")) as workspace:
        workspace.ingest(standard, "standard")
        found = {}
        for report in reports:
            for finding in workspace.review(report).findings:
                key = report.stem, finding.clause
                found[key] = min(found.get(key, finding.verdict), finding.verdict, key=WORST_FIRST.index)
        return found


def main(cases, work, other=None):
    totals = {"libreoffice": [0, 0], "chromium": [0, 0]}
    for case in sorted(Path(cases).iterdir()):
        files = [next(case.glob("standard.*"), None) or Path(other), *sorted(case.glob("report-*"))]
        true = verdicts(files[0], files[1:])
        for program, total in totals.items():
            standard, *reports = (printed(path, Path(work, program, case.name), program) for path in files)
            found = verdicts(standard, reports)
            differing = {
                key: (true.get(key), found.get(key)) for key in true | found if true.get(key) != found.get(key)
            }
            total[:] = total[0] + len(differing), total[1] + len(true)
            print(case.name, program, differing)
    for program, (differing, count) in totals.items():
        print(f"{program}: {differing} of {count} clause verdicts differ")


if __name__ == "__main__":
    main(*sys.argv[1:])
