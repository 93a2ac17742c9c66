"""Ten times the manuals: the time and memory of `ingest`, and the time of `plan`, beside those for the manuals alone.

uv run python -m benchmarks.scale MANUALS

Each copy has another office, other names for its works, and chainages 2,000 km further on.
"""

import json
import re
import sys
import tempfile
import zipfile
from copy import deepcopy
from pathlib import Path

from lxml import etree

from benchmarks.measuring import HEADWORKS, measured, medians
from benchmarks.plan_speed import NOTES
from headworks.documents.word.names import P, T
from headworks.emergency.manual.office import _office_in

COPIES, ROUNDS = 10, 3
# The proper part of a name, before the word for its kind
NAME = re.compile(
    r"(?<![一-鿿])[一-鿿]{2,8}?(?=(?:公路|生产|铁路)桥|(?:排[水洪]|渠道)?(?:倒虹|渡槽|涵洞)|[节控]制闸|退水闸|分水口)"
)
KILOMETRE = re.compile(r"(?<![\d.])\d{1,4}(?=\+\d{3})")
LETTERS = [chr(code) for code in range(0x5F00, 0x6100) if chr(code).encode("gb2312", "ignore")]


def renamed(name, copy):
    return "".join(
        own if own in "河沟庄村东西南北" else LETTERS[(ord(own) * 7 + copy * 11) % len(LETTERS)] for own in name
    )


def write_copy(path, root, copy, folder):
    office, root = _office_in(path.stem)[:-3], deepcopy(root)
    own = renamed(office, copy) + "甲乙丙丁戊己庚辛壬"[copy - 1]
    for paragraph in root.iter(P):
        texts = list(paragraph.iter(T))
        text = whole = "".join(piece.text or "" for piece in texts)
        text = NAME.sub(lambda found: renamed(found[0], copy), text) if len(text) < 16 else text
        text = KILOMETRE.sub(lambda found: str(int(found[0]) + 2000 * copy), text).replace(office, own)
        for piece in texts if text != whole else ():
            piece.text, text = text, ""
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(folder / path.name.replace(office, own), "w", 8, True, 1) as new:
        for name in old.namelist():
            new.writestr(name, etree.tostring(root) if name == "word/document.xml" else old.read(name))


def write_copies(manuals, folder):
    for path in Path(manuals).glob("*.docx"):
        root = etree.fromstring(zipfile.ZipFile(path).read("word/document.xml"))
        for copy in range(1, COPIES):
            write_copy(path, root, copy, folder)


def main(manuals, kept=None):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(kept or name)
        if not (copies := folder / "copies").exists():
            copies.mkdir(parents=True)
            write_copies(manuals, copies)
        notes = [json.loads(line)["note"] for line in NOTES.read_text(encoding="utf-8").splitlines()]
        (batch := folder / "notes.txt").write_text("\n".join(notes), encoding="utf-8")
        sizes = {"once": [manuals], "ten times": [manuals, copies]}
        commands = {size: [*HEADWORKS, "--store", folder / f"{size}.db"] for size in sizes}
        figures = {size: measured(*commands[size], "ingest", *paths) for size, paths in sizes.items()}
        for question in (["邓州K15+500堤脚冒浑水"], ["--from", batch, "--json"]):
            rounds = [{s: measured(*own, "plan", *question)[0] for s, own in commands.items()} for _ in range(ROUNDS)]
            figures = {size: (*figures[size], seconds) for size, seconds in medians(rounds).items()}
    for label, once, more in zip(
        ("ingest, s", "its largest process, MB", "a cold plan, s", "150 plans, s"), *figures.values(), strict=True
    ):
        print(f"{label}: {once:.2f} and {more:.2f}, {more / once:.1f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
