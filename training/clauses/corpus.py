"""The clause tagger's text: the marked sentences, and the unmarked ones. It is split by standard, never by sentence."""

from pathlib import Path
from typing import NamedTuple

from headworks.compliance.standard.marks import Marking
from headworks.compliance.standard.passages import passages, tidy
from headworks.documents.reading import read_document
from headworks.documents.respelling import Respelt
from headworks.reading.sentences import sentences
from training.clauses.notation import from_offsets, key_of, parse, printed
from training.clauses.sheets import LONGEST, standard_in

HERE = Path(__file__).parent
# No text of these is trained on, marked or not. Settings are chosen on the first two.
TUNING = ("SL314", "GB50016")
SEALED = ("GB51247", "GB50017", "GB55038")
_COPIES = ("JTG-3362-chapter-9",)
_SHORTEST = 8


class Sentence(NamedTuple):
    """`lead_in` is the sentence that leads into its list, if it is an item."""

    text: str
    lead_in: str
    marking: Marking | None


def real_standards(shared, names=None):
    """Return the files of these standards, or else of all that may be trained on."""
    paths = sorted((shared / "data/standards").iterdir())
    if names:
        return [path for path in paths if path.name.startswith(names)]
    return [path for path in paths if not path.name.startswith((*TUNING, *SEALED, *_COPIES))]


def fictional_standards():
    examples = HERE.parents[1] / "src/headworks/examples"
    return [
        *sorted(HERE.parent.glob("reviews/*/standard.md")),
        *examples.glob("*/*规定.md"),
        *examples.glob("*/*standard.md"),
    ]


def labels(folder="labels"):
    lines = (line for path in sorted((HERE / folder).glob("*.txt")) for line in path.read_text("utf-8").splitlines())
    return {key: from_offsets(offsets) for key, _, offsets in (line.partition(" ") for line in lines)}


def sentences_of(paths):
    known = labels()
    found = (passage for path in paths for clause in standard_in(path).clauses for passage in passages(clause))
    own = {passage.text: passage.lead_in.text if passage.lead_in else "" for passage in found}
    return [
        Sentence(text, lead, known.get(key_of(printed(text)))) for text, lead in own.items() if len(text) <= LONGEST
    ]


def written():
    """Return the fictional sentences of `written/`. An indented one is an item of the last that is not."""
    found, lead_in = [], ""
    for line in (line for path in sorted(HERE.glob("written/*.txt")) for line in path.read_text("utf-8").splitlines()):
        if line.strip() and not line.startswith("#"):
            text, marking = parse(line)
            is_an_item = line.startswith("  ", 1)
            found.append(Sentence(text, lead_in if is_an_item else "", marking))
            lead_in = lead_in if is_an_item else text
    return found


def plain_text(shared):
    """Return every sentence that may be trained on, those of commentaries and of the fictional reports too."""
    paths = [*real_standards(shared), *sorted(HERE.parent.glob("reviews/*/*.md"))]
    documents = (Respelt(read_document(path.name, path.read_bytes())).document for path in paths)
    found = (own.text for document in documents for block in document.paragraphs for own in sentences(tidy(block.text)))
    return [text for text in dict.fromkeys(found) if _SHORTEST <= len(text) <= LONGEST]
