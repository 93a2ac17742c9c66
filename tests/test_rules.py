import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headworks import examples
from headworks.compliance.encoding import decoded, encoded
from headworks.compliance.extractor import extract
from headworks.compliance.standard.clauses import read_standard
from headworks.compliance.standard.grammar import LABELS, parse
from headworks.compliance.standard.reading import rules_by_clause
from headworks.compliance.standard.tagger import ClauseTagger
from headworks.documents.reading import read_document
from headworks.graph.extraction import Extraction
from headworks.learning.tagging import Reading, Tag
from headworks.workspace import HeadworksError


def sentences(book, language="zh"):
    return [entry.rule.sentence(language) for clause in book.clauses for entry in clause.rules]


@pytest.mark.parametrize(
    ("clause", "rules"),
    [
        ("护底下应设置垫层。", ["护底下 须有 垫层"]),
        ("墙后严禁回填冻土或垃圾。", ["墙后回填 不得有 冻土 或 垃圾"]),
        ("铺盖厚度应大于0.4m。", ["铺盖厚度 > 0.4 m"]),
        ("缝距宜采用6～15m。", ["缝距 = 6～15 m"]),
        ("海漫长度不应小于池长的1.5倍。", ["海漫长度 ≥ 1.5 × 池长"]),
        ("梁底高程应高出设计洪水位0.6m以上。", ["梁底高程 ≥ 设计洪水位 + 0.6 m"]),
        ("堤顶高程不应低于水位、爬高与0.5m之和。", ["堤顶高程 ≥ 水位 + 爬高 + 0.5 m"]),
        ("底板和闸墩的强度等级不应低于C30。", ["底板强度等级 ≥ C30", "闸墩强度等级 ≥ C30"]),
        ("护坡坡度不应陡于1:3，厚度不应小于20cm。", ["护坡坡度 ≤ 1:3", "护坡厚度 ≥ 20 cm"]),
        ("当堤高大于6m时，堤顶宽度不应小于5m。", ["当 堤高 > 6 m：堤顶宽度 ≥ 5 m"]),
        ("基础埋深不应小于1m，岩基除外。", ["当 非 岩基：基础埋深 ≥ 1 m"]),
        (
            "顶宽，1级不应小于8m，2级不应小于6m。",
            ["当 级别 = 1级：顶宽 ≥ 8 m", "当 级别 = 2级：顶宽 ≥ 6 m"],
        ),
        ("锚固长度不应小于30d，d为钢筋直径。", ["锚固长度 ≥ 30 × 钢筋直径"]),
        ("钢筋面积不应小于0.003bh0。", ["需人工审查"]),
        ("闸址应经比选确定。", ["需人工审查"]),
    ],
)
def test_a_chinese_clause_gives_its_rules(standard, clause, rules):
    assert sentences(standard(f"1.0.1 {clause}")) == rules


@pytest.mark.parametrize(
    ("clause", "rules"),
    [
        ("Peat shall not be used as backfill.", ["backfill must not have peat"]),
        ("The stem shall be at least 14 inches thick.", ["stem thickness ≥ 14 inches"]),
        ("The soffit shall be at least 1 m above the flood level.", ["soffit ≥ flood level + 1 m"]),
        (
            "The gate height shall be at least 3 m, or 5 m where the span exceeds 9 m.",
            ["If not gate span > 9 m: gate height ≥ 3 m", "If gate span > 9 m: gate height ≥ 5 m"],
        ),
    ],
)
def test_an_english_clause_gives_its_rules(standard, clause, rules):
    assert sentences(standard(f"1.1 {clause}"), "en") == rules


def test_a_table_gives_a_rule_for_each_cell_and_cites_it(standard):
    book = standard(
        "2.0.1 护坡厚度应符合表2.0.1的规定。\n\n表2.0.1 护坡最小厚度（mm）\n\n"
        "| 堤高 | 1级 | 4、5级 |\n|---|---|---|\n| <6m | 300 | 200 |\n| ≥6m | 400 | 250 |"
    )
    last = book.clauses[0].rules[-1]
    assert len(book.clauses[0].rules) == 4
    assert last.rule.sentence("zh") == "当 堤高 ≥ 6 m 且 (级别 = 4级 或 级别 = 5级)：护坡厚度 ≥ 250 mm"
    assert (last.cell.quote, last.cell.locator.row, last.cell.locator.column) == ("250", 3, 3)


def test_contents_preface_and_commentary_are_left_out_and_severities_are_kept(standard):
    book = standard(
        "# 前言\n\n本标准应广泛征求意见。其中，第1.0.2条为强制性条文。\n\n# 目次\n\n1.0.1 总则……1\n\n# 1 总则\n\n"
        "1.0.1 池深不宜小于1m。\n\n1.0.2 池长不应小于9m。\n\n1.0.3 池宽不应小于4m。\n\n"
        "# 条文说明\n\n1.0.1 池深过去不应小于2m。"
    )
    found = [(c.number, entry.rule.severity) for c in book.clauses for entry in c.rules]
    assert found == [("1.0.1", "recommended"), ("1.0.2", "mandatory"), ("1.0.3", "required")]


def test_a_rule_is_in_the_graph_as_the_paper_s_triples(standard, workspace):
    (clause,) = standard("1.0.1 岩基上，交通桥的梁底高程应高出洪水位0.5m以上。").clauses
    facts = [f for f in workspace.show(clause.rules[0].id).facts if f.scope]
    assert [(f.relation, f.object.name) for f in facts] == [
        ("includes", "高程"),
        ("compared_with", "洪水位 + 0.5 m"),
        ("relative_to", "洪水位"),
        ("provided_that", "岩基"),
    ]


def test_a_table_that_is_referred_to_but_absent_is_a_notice_and_a_manual_rule(standard, workspace):
    assert sentences(standard("1.0.1 池深不应小于表9的规定。")) == ["需人工审查"]
    assert [notice.message.key for notice in workspace.status().documents[0].notices] == ["notice.no_such_table"]


def test_a_standard_is_detected_and_a_report_is_not_taken_for_one(workspace):
    outcomes = workspace.ingest([examples.documents("en") / "fenwick-standard.md", examples.report("en")])
    assert (outcomes[0].document.kind, outcomes[1].cause.key) == ("standard", "error.unrecognised")


def test_a_model_that_is_sure_takes_the_built_in_tagger_s_place():
    class Fixed:
        def read_all(self, texts):
            tags = [Tag(0, 2, "prop"), Tag(2, 4, "cmp"), Tag(4, 6, "ARprop")]
            tags += [Tag(8, 10, "prop"), Tag(10, 14, "cmp"), Tag(14, 16, "Rprop")]
            return [Reading(dict.fromkeys(tags, 0.95), {})]

    extraction, text = Extraction("id"), "1.0.1 水头大于9m时，池深不应小于1m。"
    extract(read_standard(read_document("s.txt", text.encode())), extraction, ClauseTagger(Fixed()))
    assert ("rule", "当 水头 > 9 m：池深 ≥ 1 m") in [entity[:2] for entity in extraction.entities.values()]


WORDS = "当 时 ， ； 、 和 或 的 闸墩 厚度 水位 不应小于 宜为 应设置 严禁 可 除外"
WORDS += " 高出 之和 倍 表1 0.5m 1:2 C30 1级 （ ） 分别 下列 ："
WORDS += " shall|be|at least|where|the width|not|3 m|or|unless|,"


@given(st.lists(st.sampled_from(WORDS.replace("|", " ").split()), min_size=1, max_size=14), st.sampled_from(["", " "]))
def test_any_clause_has_a_rule_and_every_rule_survives_the_store(words, glue):
    standard = read_standard(read_document("s.txt", f"1.0.1 池{glue.join(words)}。".encode()))
    ((_, rules, _),) = rules_by_clause(standard, ClauseTagger())
    assert rules
    assert [decoded(json.loads(json.dumps(encoded(cited.rule)))) for cited in rules] == [c.rule for c in rules]


@given(st.lists(st.sampled_from(LABELS), max_size=9))
def test_the_grammar_invents_no_value(labels):
    text = "甲乙丙丁戊己庚辛壬"[: len(labels)]
    tree = parse(text, [Tag(n, n + 1, label) for n, label in enumerate(labels)])
    allowed = {text[n] for n, label in enumerate(labels) if label in ("Rprop", "ARprop", "prop")}
    assert tree is None or {value for check in tree.checks for value in check.values} <= allowed


CLAUSES = "# 试验标准\n\n1.0.1 池深不应小于1m，池长不应小于9m。\n\n1.0.2 闸址应经比选确定。"


@pytest.fixture
def correct(workspace, tmp_path):
    def run(text):
        (path := tmp_path / "rules.toml").write_bytes(text.encode("gbk"))
        workspace.correct_rules(path)
        return sentences(workspace.rules())

    return run


def test_a_correction_replaces_one_rule_and_outlives_rereading_and_an_edit(standard, correct, workspace):
    first = standard(CLAUSES).clauses[0].rules[0].id[:6]
    expected = ["池长 ≥ 9 m", "当 级别 ≤ 3级：池深 ≥ 1.5 m", "需人工审查"]
    entry = f'[[rule]]\nclause = "1.0.1"\nreplaces = "{first}"\n'
    entry += 'property = "池深"\nlimit = ">= 1.5 m"\nwhen = "级别 <= 3级"'
    assert correct(entry) == correct(entry) == expected
    workspace.reread()
    assert sentences(standard(CLAUSES.replace("比选", "论证"))) == expected
    assert [own.applies for own in standard(CLAUSES.replace("1m", "2m")).clauses[0].corrections] == [False]
    assert correct('[[rule]]\nclause = "1.0.1"\nrestore = true')[0] == "池深 ≥ 2 m"


@pytest.mark.parametrize("limit", ["= 8～20 m", "≥ C30", "≤ 1:2.5", "≥ 设计洪水位 + 0.5 m", "≥ 5 × 水面宽度"])
def test_a_limit_can_be_written_as_rules_prints_it(standard, correct, limit):
    standard(CLAUSES)
    assert (
        correct(f'[[rule]]\nclause = "1.0.2"\nreplaces = "all"\nsubject = "闸"\nlimit = "{limit}"')[-1] == f"闸 {limit}"
    )


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('clause = "9.9.9"\nneeds = "门"', "no clause “9.9.9”"),
        ('clause = "1.0.1"\nproperty = "深"\nlimit = "大一些"', "The limit “大一些” is not understood"),
        ('clause = "1.0.1"\nlimt = "≥ 1 m"', "“limt” is not known"),
        ('clause = "1.0.1"\nreplaces = "abcdef"', "no rule “abcdef”"),
        ("clause = 1.1", "must be in quotes"),
        ("clause = ", "Not valid TOML"),
    ],
)
def test_a_faulty_file_of_corrections_names_its_fault_and_changes_nothing(standard, correct, workspace, entry, cause):
    before = standard(CLAUSES)
    with pytest.raises(HeadworksError, match=cause):
        correct(f'[[rule]]\nclause = "1.0.2"\nneeds = "门"\n[[rule]]\n{entry}')
    assert workspace.rules() == before


def test_a_header_merged_over_bare_grades_names_them(workspace, tmp_path):
    (path := tmp_path / "s.html").write_text(
        "<p>4.1.1 抗滑安全系数不应小于表1的规定。<p>表1 允许值<table><tr><td rowspan=2>荷载组合<td colspan=2>建筑物级别"
        "<tr><td>1<td>2<tr><td>基本组合<td>1.35<td>1.30</table>",
        encoding="utf-8",
    )
    workspace.ingest(path)
    assert sentences(workspace.rules()) == [
        "当 基本组合 且 级别 = 1级：抗滑安全系数 ≥ 1.35",
        "当 基本组合 且 级别 = 2级：抗滑安全系数 ≥ 1.3",
    ]


def test_marks_and_item_numbers_stay_out_of_rules(standard):
    first = "3.0.7 闸室应符合下列规定：\n\n（一）底板厚度不应小于1m。"
    book = standard(f"{first}\n\n3.0.7A 池深不应小于1m。本条为强制性条文。")
    assert sentences(book) == ["闸室底板厚度 ≥ 1 m", "池深 ≥ 1 m"]
    assert (book.clauses[1].number, book.clauses[1].rules[0].rule.severity) == ("3.0.7A", "mandatory")


def test_a_correction_may_deny_a_condition_and_use_a_clause_s_own_words(standard, correct):
    standard(CLAUSES)
    entry = '[[rule]]\nclause = "1.0.2"\nproperty = "池宽"\nlimit = "池宽不得小于3m"\n'
    entry += 'when = ["级别 ≠ 1级", "严寒地区 = 否"]'
    assert correct(entry)[-1] == "当 非 级别 = 1级 且 非 严寒地区：池宽 ≥ 3 m"
