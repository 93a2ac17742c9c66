"""How well the report reader marks the fictional reports that it was not trained on.

uv run python -m benchmarks.report_reading

A field is right if its words share most of their characters with the marked ones, or if neither has any.
"""

from collections import defaultdict

from headworks.compliance.sheet import network
from headworks.compliance.sheet.amounts import amounts_in
from headworks.compliance.sheet.marks import ADOPTED, NO_VALUE, PHRASES, ROLES, STANDINGS
from training.reports.notation import FIELDS, HELD_OUT_FILES, as_it_is_read, paragraphs_of


def is_much_the_same(read, marked):
    first, second = set("".join(read).lower()), set("".join(marked).lower())
    return len(first & second) >= 0.6 * len(first | second)


def checks(paragraph):
    """Yield the name of each check that a paragraph allows, and whether it held."""
    read = network.shipped().marks(paragraph.text, paragraph.headings, amounts_in(paragraph.text))
    matched = set()
    for marked in paragraph.marks:
        sort = "feature" if marked.kind in PHRASES else "value"
        overlapping = (own for own in read if own.start < marked.end and marked.start < own.end)
        mark = next((own for own in overlapping if (own.kind in PHRASES) == (sort == "feature")), None)
        yield f"{sort}: found", mark is not None and mark.kind != NO_VALUE
        if mark is None:
            continue
        matched.add(mark.start)
        standing = next((own for own in STANDINGS if own in marked.flags), "design")
        yield f"{sort}: kind", mark.kind == marked.kind
        yield f"{sort}: adopted or not", (mark.standing in ADOPTED) == (standing in ADOPTED)
        if standing not in ADOPTED:
            yield f"{sort}: not adopted, and read so", mark.standing not in ADOPTED
        for letter, role in zip(FIELDS, ROLES, strict=True):
            words = [quoted for own, quoted in marked.fields if own == letter]
            if sort == "value" and (words or mark.words(role)):
                yield f"value: {role}", is_much_the_same(mark.words(role), words)
    yield from (("feature: was marked", own.start in matched) for own in read if own.kind in PHRASES)


def main():
    held = defaultdict(list)
    for path in HELD_OUT_FILES:
        for paragraph in map(as_it_is_read, paragraphs_of(path)):
            for name, is_right in checks(paragraph):
                held[name].append(is_right)
    for name, own in sorted(held.items()):
        print(f"{name}: {sum(own) / len(own):.3f} of {len(own)}")


if __name__ == "__main__":
    main()
