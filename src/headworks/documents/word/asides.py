"""The parts of a Word file beside its body: footnotes, endnotes, comments, and the headers and footers of its pages."""

from collections.abc import Callable, Iterator

from headworks.documents.marks import all_words, mark
from headworks.documents.outline import is_a_page_number
from headworks.documents.word.names import Element, P, W, new_text, text_of

Parts = Callable[[str], list[Element]]
"""Gives the parts of one name, tidied."""
_NOTES = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}


def _texts(part: Element) -> list[str]:
    return [text for paragraph in part.iter(P) if (text := text_of(paragraph)).strip()]


def _by_id(parts: Parts, name: str) -> dict[str | None, list[str]]:
    """One that has a type is only the line above the notes."""
    entries = (own for part in parts(f"{name}s") for own in part.iter(W + name))
    return {own.get(f"{W}id"): _texts(own) for own in entries if own.get(f"{W}type") in (None, "normal")}


class Asides:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._notes = {tag: _by_id(parts, name) for tag, name in _NOTES.items()}
        self._comments = _by_id(parts, "comment")

    def mark_comments(self, body: Element) -> None:
        for reference in list(body.iter(f"{W}commentReference")):
            reference.addprevious(new_text(mark("comment", " ".join(self._comments.pop(reference.get(f"{W}id"), [])))))

    def are_in(self, body: Element) -> bool:
        """Return whether a body refers to any note."""
        return next(body.iter(*_NOTES), None) is not None

    def notes_of(self, block: Element) -> Iterator[tuple[Element, str]]:
        """Yield the paragraphs of each note that a block refers to, with the reference."""
        for reference in block.iter(*_NOTES):
            lost = [mark("field", _NOTES[str(reference.tag)])]
            yield from (
                (reference, text) for text in self._notes[str(reference.tag)].pop(reference.get(f"{W}id"), lost)
            )

    def unplaced(self) -> Iterator[str]:
        """Yield the notes and comments that nothing has referred to."""
        return (" ".join(texts) for entries in (*self._notes.values(), self._comments) for texts in entries.values())

    def margins(self) -> list[str]:
        texts = (text for name in ("header", "footer") for part in self._parts(name) for text in _texts(part))
        return [own for own in dict.fromkeys(texts) if not is_a_page_number(all_words(own))]
