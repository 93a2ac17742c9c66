"""Reports as a Word document on A4."""

import io
from collections.abc import Sequence
from itertools import count
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from docx.table import Table, _Cell
from docx.text.paragraph import Paragraph

from headworks.messages import Language, say
from headworks.reports.layout import FILLS, lay_out
from headworks.reports.model import (
    Block,
    Chart,
    Fields,
    Grid,
    MarkedText,
    Node,
    Report,
    Sentence,
    Steps,
    Text,
    citation,
)
from headworks.reports.templating import fill
from headworks.text.folding import printable

_TEXT_WIDTH_MM = 170
_W = nsdecls("w")
_SIZES = {"Normal": 10.5, "Title": 20, "Subtitle": 11, "Heading 1": 13, "Heading 2": 10.5}
_GREY = RGBColor(0x55, 0x60, 0x6C)


def _xml(markup: str) -> Any:
    return parse_xml(markup)


def _shading(colour: str) -> Any:
    return _xml(f'<w:shd {_W} w:val="clear" w:color="auto" w:fill="{colour}"/>')


def _write(paragraph: Paragraph, text: Text) -> None:
    paragraph.add_run(printable(text.text))
    if text.source:
        paragraph.add_run(f"[{text.source}]").font.superscript = True


class _Writer:
    def __init__(self, language: Language) -> None:
        self.document, self._language = docx.Document(), language
        self._shape_ids = count(1)
        page = self.document.sections[0]
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
        number = page.footer.paragraphs[0]
        number.alignment = WD_ALIGN_PARAGRAPH.CENTER
        number._p.append(_xml(f'<w:fldSimple {_W} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
        for name, size in _SIZES.items():
            style = self.document.styles[name]
            style.font.size, style.font.italic = Pt(size), False
            style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(3), 1.0
            fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
            fonts.attrib.clear()
            for script, font in (
                ("ascii", "Calibri"),
                ("hAnsi", "Calibri"),
                ("eastAsia", "宋体" if name == "Normal" else "黑体"),
            ):
                fonts.set(qn(f"w:{script}"), font)
        self.document.styles["Heading 1"].paragraph_format.space_before = Pt(12)
        self.document.core_properties.author = self.document.core_properties.comments = ""

    def _table(self, rows: int, widths: Sequence[int]) -> Table:
        table: Table = self.document.add_table(rows, len(widths), "Table Grid")
        table.autofit = False
        for column, share in zip(table.columns, widths, strict=True):
            column.width = Mm(_TEXT_WIDTH_MM * share / sum(widths))
            for cell in column.cells:
                cell.width = column.width
        for row in table.rows:
            row._tr.get_or_add_trPr().append(_xml(f"<w:cantSplit {_W}/>"))
        self.document.add_paragraph().paragraph_format.line_spacing = Pt(4)
        return table

    @staticmethod
    def _header(cell: _Cell, text: str) -> None:
        cell.paragraphs[0].add_run(text).bold = True
        cell._tc.get_or_add_tcPr().append(_shading("F1F4F8"))

    def _fields(self, block: Fields) -> None:
        for row, (label, content) in zip(self._table(len(block.rows), (2, 7)).rows, block.rows, strict=True):
            self._header(row.cells[0], label)
            for n, text in enumerate(content):
                row.cells[1].paragraphs[0].add_run(say("report.list", self._language) if n else "")
                _write(row.cells[1].paragraphs[0], text)

    def _grid(self, block: Grid) -> None:
        first, *rows = self._table(len(block.rows) + 1, block.widths).rows
        first._tr.get_or_add_trPr().append(_xml(f"<w:tblHeader {_W}/>"))
        for cell, header in zip(first.cells, block.headers, strict=True):
            self._header(cell, header)
            cell.paragraphs[0].paragraph_format.keep_with_next = True
        for row, contents in zip(rows, block.rows, strict=True):
            for cell, content in zip(row.cells, contents, strict=True):
                for n, text in enumerate(content):
                    _write(cell.add_paragraph() if n else cell.paragraphs[0], text)

    def _block(self, block: Block) -> None:
        match block:
            case Sentence(text, is_warning):
                run = self.document.add_paragraph().add_run(printable(text))
                if is_warning:
                    run.bold, run.font.color.rgb = True, RGBColor(0x9A, 0x4B, 0x00)
            case MarkedText(pieces):
                paragraph = self.document.add_paragraph()
                for text, kind in pieces:
                    run = paragraph.add_run(printable(text))
                    if kind:
                        run._r.get_or_add_rPr().append(_shading(FILLS.get(kind, FILLS["work"])))
            case Fields():
                self._fields(block)
            case Grid():
                self._grid(block)
            case Steps(items):
                for heading, step in items:
                    self.document.add_heading(printable(heading), 2)
                    _write(self.document.add_paragraph(), step)
            case Node() | Chart():
                name = block.title if isinstance(block, Chart) else say("report.picture", self._language)
                drawing = fill("picture.xml", drawn=lay_out(block), ids=self._shape_ids.__next__, name=name)
                self.document.add_paragraph()._p.append(_xml(f"<w:r {_W}>{drawing}</w:r>"))

    def _small(self, text: str) -> None:
        paragraph = self.document.add_paragraph()
        paragraph.paragraph_format.space_after = Pt(0)
        font = paragraph.add_run(printable(text)).font
        font.size, font.color.rgb = Pt(8.5), _GREY

    def add(self, report: Report, *, on_a_new_page: bool) -> None:
        self.document.add_heading(printable(report.title), 0).paragraph_format.page_break_before = on_a_new_page
        if report.subtitle:
            self.document.add_paragraph(printable(report.subtitle), "Subtitle")
        for section in report.sections:
            self.document.add_heading(printable(section.heading), 1)
            for block in section.blocks:
                self._block(block)
        if report.sources:
            self.document.add_heading(say("report.sources", self._language), 1)
        for number, source in enumerate(report.sources, 1):
            self._small(f"[{number}] {citation(source, self._language)}")
        self._small(f"\n{report.footer}")


def render(reports: Sequence[Report]) -> bytes:
    writer, buffer = _Writer(reports[0].language), io.BytesIO()
    for n, report in enumerate(reports):
        writer.add(report, on_a_new_page=n > 0)
    writer.document.save(buffer)
    return buffer.getvalue()
