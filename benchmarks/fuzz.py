"""Coverage-guided fuzzing of a parser. An exception, an offset outside the text or an input that takes 5 s ends it.

uv run --with atheris python -m benchmarks.fuzz chainage|quantities|clauses SECONDS

Bytes choose among the pieces that the parsers care about, since random bytes are seldom Chinese.
"""

import contextlib
import sys

import atheris

with atheris.instrument_imports(include=["headworks"]):
    from headworks.compliance.extractor import extract
    from headworks.compliance.standard.clauses import read_standard
    from headworks.compliance.standard.tagger import ClauseTagger
    from headworks.documents.reading import read_document
    from headworks.emergency.manual.stacks import split_values
    from headworks.emergency.manual.stock import parse_quantity
    from headworks.graph.extraction import Extraction
    from headworks.messages import HeadworksError
    from headworks.reading.bounds import Endpoints, bounds_in
    from headworks.reading.numbers import find_quantities
    from headworks.schemes.amounts import amount_of, unit_of
    from headworks.text.chainage import find_chainages
    from headworks.text.typed_numbers import respellings

DIGITS = "0|1|2|5|9|10|000|500|999999999999|.|,|-|+|~|～|至| |０|１|＋|．|٣|(|)|零|一|两|五|十|百|千|万|亿|点"
PIECES = {
    "chainage": f"{DIGITS}|K|k|XW|km|CH|桩号|公里|米|加|处|到|to|、|\n|İ",
    "quantities": f"{DIGITS}|×|*|^|e|/|:|⁴|⁻|¹|²|³|⁰|[|]|m|mm|m3|t|kWh|%|℃|级|Ⅱ|iv|C|F|H|V| in |ft|half|three"
    "|半|分之|以上|人|含",
    "clauses": f"{DIGITS}|\n1.0.2 |\n(1)|\n\n表1 厚度\n\n|\n注：|，|。|；|：|、|当|时|且|或|和|与|的|应|不应|宜|严禁"
    "|小于|大于|低于|陡于|设置|采用|符合|表1|第1.0.1条|的规定|除外|倍|之和|之比|高出|以上|底板|厚度|长度|水位|级"
    "|m|mm|%|C30|1:3|/|≥|分别|为|其中|¦|\n¦-¦-¦\n"
    "| shall | not | be | less than | at least | times | the | wall | thickness | unless | where | and | or ",
}


def within(text, found):
    for own in found:
        assert 0 <= own.start < own.end <= len(text)
        str(own[2])


def chainage(text):
    within(text, find_chainages(text))


def quantities(text):
    within(text, find_quantities(text))
    within(text, respellings(text, is_in_a_cell=True, decimal_commas=True))
    amount_of(text), unit_of(text), parse_quantity(text), split_values(text)
    bounds_in(text, 0, len(text), Endpoints(False, True))


def clauses(text):
    standard = read_standard(read_document("a.md", f"1.0.1 {text}".replace("¦", "|").encode()))
    extract(standard, Extraction(""), ClauseTagger())


def main(name, seconds):
    pieces, parse = PIECES[name].split("|"), globals()[name]

    def one(data):
        with contextlib.suppress(HeadworksError):
            parse("".join(pieces[byte % len(pieces)] for byte in data))

    atheris.Setup([name, f"-max_total_time={seconds}", "-timeout=5", "-seed=1", "-max_len=200", "-len_control=0"], one)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
