"""Documents as PDFs, printed by either of two programs."""

import shutil
import subprocess

from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

PROGRAMS = ("libreoffice", "chromium")
STYLE = "<meta charset='utf-8'><style>table { border-collapse: collapse } td, th { padding: 3px 6px }</style>"


def converted(path, folder, to):
    subprocess.run(["soffice", "--headless", "--convert-to", to, "--outdir", folder, path], capture_output=True)
    return folder / f"{path.stem}.{to}"


def as_html(path, folder):
    if path.suffix == ".docx":
        return converted(path, folder, "html")
    if path.suffix != ".md":
        return path
    markdown = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable(["list", "code"])
    body = markdown.render(path.read_text(encoding="utf-8")).replace("<table>", "<table border='1'>")
    (page := folder / f"{path.stem}.html").write_text(f"<!doctype html>{STYLE}{body}", encoding="utf-8")
    return page


def printed(path, folder, program, landscape=False):
    """Chromium adds a running header and page numbers. It gets a Word file as LibreOffice's HTML."""
    if (pdf := folder / f"{path.stem}.pdf").exists():
        return pdf
    folder.mkdir(parents=True, exist_ok=True)
    if program == "libreoffice":
        return converted(path if path.suffix == ".docx" else as_html(path, folder), folder, "pdf")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto(as_html(path, folder).resolve().as_uri())
        margins = dict.fromkeys(("top", "bottom", "left", "right"), "22mm")
        line = "<div style='font-size: 9px; margin: auto'>{}</div>".format
        running = {"header_template": line("A running header"), "footer_template": line("<i class=pageNumber></i>")}
        tab.pdf(path=pdf, format="A4", landscape=landscape, margin=margins, display_header_footer=True, **running)
    return pdf
