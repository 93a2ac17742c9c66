"""A PDF is read as it is shown, and what is not read is said."""

import pytest

from headworks.documents.reading import read_document
from headworks.text.folding import fold
from tests.pdf_pages import PICTURE, line, pdf, ruled, text
from tests.samples import seen

# Helvetica's digits are 6.1 points wide at this size.
BEFORE, AFTER = text("The floor is", 60), text("400 mm thick.", 126.2)
SIX = {"x": 120, "y": 700}


def read(*drawn, **settings):
    return seen(read_document("a.pdf", pdf(*drawn, **settings)))


@pytest.mark.parametrize(
    ("drawn", "kind"),
    [
        (f"/OC /Off BDC {text('6', **SIX)} EMC", "hidden"),
        (text("6", **SIX, before="1 g"), "hidden"),
        (text("6", **SIX, before="3 Tr"), "hidden"),
        (text("6", **SIX) + " q 1 g 119 697 7 13 re f Q", "hidden"),
        (text("6", **SIX, before="0 0 9 9 re W n"), "hidden"),
        (text("6", 110, 690, 40, "0.8 g"), "watermark"),
        (text("6", 110, 690, 40, "/Thin gs"), "watermark"),
        (text("6", 110, 690, 40, "1 0 0 rg"), "watermark"),
        (text("6", **SIX, turn="0.7 0.7 -0.7 0.7"), "watermark"),
        (text("6", **SIX) + " " + line(120, 703.5, 126, 703.5), "struck"),
    ],
    ids=["layer", "white", "invisible", "covered", "clipped", "grey", "thin", "stamped", "slanting", "struck"],
)
def test_what_is_not_shown_as_text_does_not_join_a_number(drawn, kind):
    assert read(BEFORE, drawn, AFTER) == (["The floor is 400 mm thick."], [(kind, "6")])


def test_an_older_value_on_a_layer_that_is_off_does_not_mix_with_the_one_in_its_place():
    older = f"/OC /Off BDC {text('The floor is 800 mm thick.')} EMC"
    assert read(older, text("The floor is 400 mm thick.")) == (["The floor is 400 mm thick."], [("hidden", "8")])


def test_text_outside_the_crop_box_is_left_out():
    found = read(text("Width 6"), text("00", 400), page="/CropBox [0 0 300 842]")
    assert found == (["Width 6"], [("hidden", "00")])


@pytest.mark.parametrize(
    "drawn",
    [
        text("Depth 0.45 m") + text("Depth 0.45 m", 60.3),
        "q 0.2 g 50 690 200 25 re f Q" + text(" Depth 0.45 m", before="1 g").replace("q", " q", 1),
        text("Depth 0.45 m") + " " + line(60, 698, 130, 698),
        text("Depth ") + " " + text("0.45 m", 92.5, before="0.75 g"),
    ],
    ids=["drawn twice", "white on dark", "underlined", "grey"],
)
def test_text_that_only_seems_to_be_hidden_or_struck_is_read(drawn):
    assert read(drawn.replace("Qq", "Q q")) == (["Depth 0.45 m"], [])


def test_the_symbol_font_gives_its_signs():
    drawn = (
        text("Ratio"),
        text("\xb3", 90, font="S"),
        text("0.95, gap 80", 96),
        text("m", 159, font="S"),
        text("m", 165.4),
    )
    assert fold(read(*drawn)[0][0]) == "ratio ≥0.95, gap 80μm"


def test_a_fraction_is_put_on_its_line():
    drawn = text("Fall"), text("1", 90, 706), line(84, 703, 103, 703), text("500", 84, 692), text("at least", 108)
    assert read(*drawn) == (["Fall 1/500 at least"], [])


def test_a_turned_table_beside_upright_text_is_read_its_own_way():
    upright, turned = [["Item", "t"], ["Rebar", "100"]], [["Item", "m3"], ["C50", "2000"]]
    document = read_document(
        "a.pdf",
        pdf(text("Both tables add up."), ruled(upright, 60, 680), f"q 0 1 -1 0 400 100 cm {ruled(turned, 0, 0)} Q"),
    )
    assert [[[cell.text for cell in row.values()] for row in own.grid.values()] for own in document.tables] == [
        upright,
        turned,
    ]


def test_annotations_add_text_strike_it_out_or_are_said():
    annotations = (
        "<</Subtype/StrikeOut/Rect [119 697 126 710]>> <</Subtype/Text/Rect [300 700 320 720]/Contents (Check it)>>"
        "<</Subtype/FreeText/Rect [60 600 200 615]/Contents (Apron 0.3 m)>>"
    )
    assert read(BEFORE, text("6", **SIX), AFTER, annotations=annotations) == (
        ["The floor is 400 mm thick.", "Apron 0.3 m"],
        [("struck", "6"), ("comment", "Check it")],
    )


def test_a_picture_in_a_line_is_a_gap_there():
    document = read_document("a.pdf", pdf(BEFORE, PICTURE.format(width=20, height=11, x=120, y=698), text("m.", 144)))
    assert (document.blocks[0].text, [gap.locator.page for gap in document.gaps]) == ("The floor is\ufffdm.", [1])


def test_three_columns_are_read_one_after_another():
    lines = [f"Line {number:02} of the long running text." for number in range(27)]
    drawn = (text(own, 40 + 175 * (n // 9), 700 - 14 * (n % 9), 10) for n, own in enumerate(lines))
    assert " ".join(read(*drawn)[0]) == " ".join(lines)
