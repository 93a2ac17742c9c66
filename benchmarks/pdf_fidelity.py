"""What the manuals give as PDF, beside what they give as .docx. WORK keeps the PDFs.

uv run python -m benchmarks.pdf_fidelity MANUALS WORK [libreoffice|chromium]

A risk entry is a work, its chainage and an event. A measure is a text of control or prevention. White space is ignored.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.printing import PROGRAMS, printed
from headworks.documents.reading import open_document
from headworks.text.folding import name_key
from headworks.workspace.models import Models
from headworks.workspace.routing import extract


def given(document):
    """Each risk entry with its values, and the measures."""
    _, read = extract(document, "", "manual", Models())
    names = {key: name_key(name) for key, (_, name, _, _) in read.entities.items()}
    values = {(work, scope): names[value] for work, relation, value, scope, _ in read.facts if relation == "has_value"}
    entries = defaultdict(set)
    for work, relation, event, scope, _ in read.facts:
        if relation == "has_event":
            chainage = json.loads(read.entities[work][2]).get("chainage")
            entries[names[work], chainage, names[event]].add(values.get((work, scope)))
    return entries, {names[key] for key, (kind, *_) in read.entities.items() if kind in ("control", "prevention")}


def wrong_values(true, found):
    """Those that the .docx gives to no entry of that work, whether it is known by its place or by its name."""
    by_place, by_name = defaultdict(set), defaultdict(set)
    for (name, chainage, _), values in true.items():
        by_place[chainage] |= values if chainage else set()
        by_name[name] |= values
    for (name, chainage, event), values in found.items():
        right = true.get((name, chainage, event)) or by_place.get(chainage) or by_name.get(name, set())
        yield from ((name, chainage, value) for value in values - right - {None})


def figures(true, found):
    (entries, measures), (their_entries, their_measures) = true, found
    same = sum(values <= their_entries.get(key, set()) for key, values in entries.items())
    return (
        same,
        len(entries),
        len(measures & their_measures),
        len(measures),
        len(set(wrong_values(entries, their_entries))),
    )


def show(name, same, entries, kept, measures, wrong):
    print(f"{name}: entries {same / entries:.3f} of {entries}, measures {kept / measures:.3f}, {wrong} wrong")


def main(manuals, work, *programs):
    for program in programs or PROGRAMS:
        rows = []
        for path in sorted(Path(manuals).glob("*.docx")):
            pdf = printed(path, Path(work, program), program, landscape=True)
            rows.append(figures(*(given(open_document(own)[0]) for own in (path, pdf))))
            show(path.stem, *rows[-1])
        show(program, *map(sum, zip(*rows, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
