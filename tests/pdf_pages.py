"""PDFs, built from their drawing instructions, with the standard fonts."""

FONTS = "/Font <</F <</Subtype/Type1/BaseFont/Helvetica>> /S <</Subtype/Type1/BaseFont/Symbol>> >>"
OTHERS = "/Properties <</Off 5 0 R>> /ExtGState <</Thin <</ca 0.2>> >>"
PICTURE = "q {width} 0 0 {height} {x} {y} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def text(words, x=60, y=700, size=11, before="", font="F", turn="1 0 0 1"):
    return f"q {before} BT /{font} {size} Tf {turn} {x} {y} Tm ({words}) Tj ET Q"


def line(x0, y0, x1, y1):
    return f"0.5 w {x0} {y0} m {x1} {y1} l S"


def ruled(rows, x, y):
    """A table whose top left corner is there, with cells of 80 by 20."""
    right, foot = x + 80 * len(rows[0]), y - 20 * len(rows)
    lines = [line(x, at, right, at) for at in range(foot, y + 1, 20)] + [
        line(at, foot, at, y) for at in range(x, right + 1, 80)
    ]
    cells = (text(own, x + 80 * c + 6, y - 20 * r - 14) for r, row in enumerate(rows) for c, own in enumerate(row))
    return " ".join((*lines, *cells))


def pdf(*drawn, page="", annotations=""):
    stream = "\n".join(drawn)
    objects = (
        "<</Type/Catalog/Pages 2 0 R/OCProperties <</OCGs [5 0 R]/D <</OFF [5 0 R]>> >> >>",
        "<</Type/Pages/Kids [3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox [0 0 595 842] {page} /Contents 4 0 R"
        f"/Resources <<{FONTS} {OTHERS}>> /Annots [{annotations}]>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        "<</Type/OCG/Name(Draft)>>",
    )
    body = "".join(f"{number} 0 obj\n{own}\nendobj\n" for number, own in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer <</Root 1 0 R>>\n%%EOF".encode("latin-1")
