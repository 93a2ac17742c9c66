"""A page in Chromium, against a real server, and the steps that the tests in a browser share."""

import io
from contextlib import contextmanager
from pathlib import Path

import docx
import openpyxl
import pytest

from headworks import examples

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)
ZH = examples.documents("zh")
DESKTOP, PHONE = {"width": 1360, "height": 860}, {"width": 375, "height": 740}
# A test can click before a page's scripts have run. Playwright waits for as long as nothing takes the pointer.
NO_CLICKS_UNTIL_LOADED = """
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync("* { pointer-events: none !important }");
    addEventListener("load", () => (document.adoptedStyleSheets = []));
"""


@contextmanager
def watched_page(browser, serving, tmp_path):
    """On an empty store. Any error in the console, and any request to another place, fails the test."""
    with serving(tmp_path / "store.db") as client:
        base, faults = str(client.base_url), []
        context = browser.new_context(base_url=base, viewport=DESKTOP)
        page = context.new_page()
        context.add_init_script(NO_CLICKS_UNTIL_LOADED)
        page.on("console", lambda said: faults.append(said.text) if said.type == "error" else None)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: None if request.url.startswith(base) else faults.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else faults.append(dialog.message))
        page.expected, page.client = [], client
        yield page
        context.close()
    assert [own for own in faults if not any(expected in own for expected in page.expected)] == []


def upload(page, *files):
    page.goto("/documents")
    page.set_input_files("input[type=file]", files)
    expect(page.locator(".outcomes").first).to_contain_text(f"已读取 {len(files)} 份")


def marked_source(page, fact):
    fact.click()
    mark = page.locator(".paper mark")
    expect(mark).to_be_in_viewport()
    return mark


def downloaded(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return Path(started.value.path()).read_bytes()


def words_of(content):
    document = docx.Document(io.BytesIO(content))
    return " ".join(document.element.body.itertext())


def cells_of(content):
    return [value for sheet in openpyxl.load_workbook(io.BytesIO(content)) for row in sheet.values for value in row]


def ask(page, address, text):
    page.goto(address)
    page.fill("textarea", text)
    page.press("textarea", "Enter")


def save(page, **fields):
    for name, value in fields.items():
        page.fill(f"dialog[open] [name={name}]", value)
    with page.expect_navigation():
        page.click("dialog[open] .primary")
