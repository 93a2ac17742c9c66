"""Web pages and Markdown are read as a browser shows them, and bytes as the text that was saved."""

import pytest

from headworks.documents.decoding import decode
from headworks.documents.reading import read_document
from tests.samples import seen


def read(name, text):
    return seen(read_document(name, text.encode()))


@pytest.mark.parametrize(
    ("name", "six", "kind"),
    [
        ("a.html", "<del>6</del>", "struck"),
        ("a.html", "<span style='TEXT-DECORATION: line-through'><b>6</b></span>", "struck"),
        ("a.html", "<style>.old { text-decoration: line-through }</style><span class=old>6</span>", "struck"),
        ("a.html", "<span hidden>6</span>", "hidden"),
        ("a.html", "<span style='display:\nnone'>6</span>", "hidden"),
        ("a.html", "<font color=white>6</font>", "hidden"),
        ("a.html", "<span style='font-size: 0'>6</span>", "hidden"),
        ("a.html", "<style>@media screen { i { display: none } }</style><i>6</i>", "hidden"),
        ("a.md", "~~6~~", "struck"),
    ],
)
def test_text_that_is_struck_or_hidden_is_left_out_and_said(name, six, kind):
    assert read(name, f"厚{six}400mm") == (["厚400mm"], [(kind, "6")])


def test_a_control_character_in_struck_text_does_no_harm():
    assert read("a.html", "厚<s>6&#1;</s>400mm") == (["厚400mm"], [("struck", "6\ufffd")])


def test_a_hidden_row_is_left_out_and_text_outside_the_cells_is_read():
    page = "<table>另有7t<tr><td>钢筋<td>100<tr style='display:none'><td>型钢<td>900</table>"
    assert read("a.html", page) == (["钢筋", "100", "另有7t"], [("hidden", "型钢 | 900")])


@pytest.mark.parametrize(
    ("name", "written", "text"),
    [
        ("a.html", "<font face=Symbol>³</font>0.95", "≥0.95"),
        ("a.html", "3×10<sup><span>4</span></sup>", "3×10⁴"),
        ("a.html", "<math><mfrac><mn>1</mn><mn>500</mn></mfrac></math>", "1/500"),
        ("a.html", "厚<input value=0.4>m", "厚0.4m"),
        ("a.html", "5<sub>1</sub>m，h<sub>0</sub>", "5₁m，h0"),
        ("a.html", "<style>#a { display: block } p { display: none }</style><p id=a>5m", "5m"),
        ("a.md", "宽4~~5m，留1~~2m", "宽4~~5m，留1~~2m"),
        ("a.md", "3*4*5m", "3*4*5m"),
        ("a.md", "[1]: 下游段为0.4m", "[1]: 下游段为0.4m"),
        ("a.md", r"$f_{a}*f_{b}*5\%$ 与 \(1\,200\)", r"$f_{a}*f_{b}*5\%$ 与 \(1\,200\)"),
    ],
)
def test_markup_does_not_eat_a_sign_or_a_number(name, written, text):
    assert read(name, written) == ([text], [])


@pytest.mark.parametrize(
    ("name", "written", "gap"),
    [
        ("a.md", "厚![](a.png)m", ("picture", "")),
        ("a.html", "厚<iframe></iframe>", ("embedded_part", "")),
        ("a.md", "|名称|数量|\n|-|-|\n|钢筋|1|200|", ("extra_cells", "200")),
        ("a.csv", "名称,数量\n钢筋,1,200", ("split_number", "1,200")),
    ],
)
def test_what_cannot_be_read_is_a_gap(name, written, gap):
    assert read(name, written)[1] == [gap]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("施工用电,万kWh,38", "utf-8"),
        ("### 3.1 Ⅳ级响应", "utf-8"),
        ("施工用电,万kWh,38", "gbk"),
        ("Compaction shall be ≥0.95.", "gbk"),
        ("The gate won’t open", "gbk"),
        ("The gate won’t open", "cp1252"),
        ("Concrete C30,m³,120", "cp1252"),
        ("级别=1级", "utf-16"),
    ],
)
def test_a_short_text_is_read_in_the_encoding_that_it_was_saved_in(text, encoding):
    assert decode(text.encode(encoding)) == text
