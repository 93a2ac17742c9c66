"""Relation extractors: their corpora and arithmetic, and a tiny one through training, export and ingest."""

import json
import random
from itertools import pairwise, product

import numpy as np
import pytest

from headworks import examples
from headworks.documents.model import Locator
from headworks.emergency.response import relations as plans
from headworks.graph.extraction import Extraction
from headworks.graph.model import Evidence
from headworks.learning.augmenting import swapped
from headworks.learning.corpora import read_corpus, write_corpus
from headworks.learning.prose import Sentence, add_triples
from headworks.learning.scoring import evaluate_reader
from headworks.learning.settings import Settings
from headworks.learning.splitting import folds
from headworks.learning.tagging import Example, Link, Reading, Tag, from_marks
from headworks.messages import HeadworksError
from headworks.schemes import relations as schemes

QUICK = (
    "--epochs",
    8,
    "--batch-size",
    8,
    "--encoder-rate",
    0.003,
    "--dimension",
    60,
    "--dropout",
    0.1,
    "--concatenate",
)
TINY = {"batch_size": 8, "encoder_rate": 0.003, "dimension": 60, "dropout": 0.1, "concatenate": True}


def marked(text, *links):
    """`text` has its entities as [words/label], and each link has the numbers of its two ends."""
    plain, tags = "", []
    for n, part in enumerate(text.replace("]", "[").split("[")):
        words, _, label = part.partition("/")
        tags += [Tag(len(plain), len(plain) + len(words), label)] * (n % 2)
        plain += words
    return Example(plain, tuple(tags), "", tuple(sorted(Link(tags[h], name, tags[t]) for h, name, t in links)))


def named(example):
    return {(example.text[h.start : h.end], name, example.text[t.start : t.end]) for h, name, t in example.links}


def crews(count):
    """Only the wording says whether a machine is used, and only the order says whose a member is."""
    chance = random.Random(1)
    for _ in range(count):
        when = chance.choice(["现场", "夜间", "岸上", "主墩", "边跨", "雨后"])
        one, other = chance.sample(["铁牛", "地龙车", "飞云架", "蜘蛛手", "穿山甲"], 2)
        people, firms = chance.sample(["舵手", "号手", "更夫", "炉头"], 2), chance.sample(["甲记", "乙社", "丙行"], 2)
        opening = f"[本方案/scheme]|{chance.choice(['', '附言', '说明'])}|{when}"
        yield marked(f"{opening}调来[{one}/machinery]待命。", (0, "equipped_with", 1))
        yield marked(f"{opening}别家有[{other}/machinery]。")
        both = "，".join(f"[{who}/member]来自[{firm}/organization]" for who, firm in zip(people, firms, strict=True))
        yield marked(f"{opening}{both}。", (1, "member_of", 2), (3, "member_of", 4))


CREWS = list(crews(100))


class Saying:
    """A reader that finds what it was given."""

    def __init__(self, *known, confidence=0.9):
        self._known = {
            own.text: Reading(dict.fromkeys(own.tags, 1), dict.fromkeys(own.links, confidence)) for own in known
        }

    def read_all(self, texts):
        return [self._known[text] for text in texts]


def test_relations_are_read_as_they_were_written_and_only_to_a_format_that_holds_them(tmp_path):
    write_corpus(CREWS, tmp_path / "a.jsonl")
    assert read_corpus(tmp_path / "a.jsonl", schemes.GENRE.signatures) == CREWS
    with pytest.raises(HeadworksError, match=r"\.jsonl"):
        write_corpus(CREWS, tmp_path / "a.bio")


@pytest.mark.parametrize(
    ("entity", "relation", "said"),
    [
        ({}, {"type": "owns"}, "line 2, “owns” is no relation"),
        ({"end_offset": 9}, {}, "line 2, the span 2–9"),
        ({}, {"to_id": 3}, "line 2, “member_of” must join"),
        ({"label": "geology"}, {}, "line 2, “member_of” joins member → geology"),
        ({}, {"type": None}, "Line 2"),
    ],
)
def test_a_wrong_relation_or_offset_names_its_line(tmp_path, entity, relation, said):
    first = {"id": 7, "label": "member", "start_offset": 0, "end_offset": 2}
    second = {"id": 8, "label": "organization", "start_offset": 2, "end_offset": 4} | entity
    relations = [{"from_id": 7, "to_id": 8, "type": "member_of"} | relation]
    record = {"text": "舵手甲记", "entities": [first, second], "relations": relations}
    (tmp_path / "a.jsonl").write_text(f"\n{json.dumps(record)}")
    with pytest.raises(HeadworksError, match=said):
        read_corpus(tmp_path / "a.jsonl", schemes.GENRE.signatures)


def test_a_relation_is_right_only_with_both_its_ends():
    true = marked("[舵手/member]和[号手/member]属[甲记/organization]", (0, "member_of", 2), (1, "member_of", 2))
    found = marked("[舵手/member]和号[手/member]属[甲记/organization]", (0, "member_of", 2), (1, "member_of", 2))
    assert evaluate_reader([true], Saying(found)).f1 == 0.5
    assert evaluate_reader([true], Saying(true), 0.95).f1 == 0


def test_swapping_entities_keeps_their_relations():
    for example in swapped(CREWS[2::3], 1, random.Random(1)):
        assert all(f"{who}来自{firm}" in example.text for who, _, firm in named(example))
        assert len(example.links) == 2


def test_folds_hold_each_example_out_once_with_its_group():
    corpus = [Example(f"{n}", (Tag(0, 1, "a"),), f"g{n // 2}") for n in range(60)]
    sides = folds(corpus, 5, 1)
    assert sorted(one for _, part in sides for one in part) == sorted(corpus)
    assert [(len(rest), len({one.group for one in part})) for rest, part in sides] == [(48, 6)] * 5


@pytest.mark.parametrize("seed", range(5))
def test_an_entitys_likelihood_agrees_with_enumerating_every_sequence(seed):
    pytest.importorskip("tokenizers")
    from headworks.learning.decoding import likelihoods

    chance, marks = np.random.default_rng(seed), ["O", "B-a", "I-a"]
    scores, steps = chance.normal(size=(4, 3)), chance.normal(size=(4, 4))
    steps[[0, -1], 2] = -np.inf
    odds = {
        from_marks((marks[n] for n in path), pairwise(range(5))): np.exp(total)
        for path in product(range(3), repeat=4)
        if (total := scores[range(4), path].sum() + sum(steps[step] for step in pairwise((-1, *path, -1)))) > -np.inf
    }
    spans = [(first, last, 0) for last in range(4) for first in range(last + 1)]
    expected = [sum(own for tags, own in odds.items() if Tag(a, b + 1, "a") in tags) for a, b, _ in spans]
    assert likelihoods(scores, steps, spans) == pytest.approx(np.array(expected) / sum(odds.values()))


@pytest.mark.parametrize(
    ("text", "link", "confidence", "is_added"),
    [
        ("[本方案/scheme]||用[塔吊/machinery]", (0, "equipped_with", 1), 0.9, True),
        ("[本方案/scheme]||用[塔吊/machinery]", (0, "equipped_with", 1), 0.6, False),
        ("[本方案/scheme]||用[塔吊/machinery]", (0, "has_risk", 1), 0.9, False),
        ("[本方案/scheme]||用[浮吊/machinery]", (0, "equipped_with", 1), 0.9, False),
        ("[本方案/scheme]||用[顶推法/technology]", (0, "needs_technology", 1), 0.9, False),
        ("[本方案/scheme]||不使用[塔吊/machinery]", (0, "equipped_with", 1), 0.9, False),
        ("[本方案/scheme]||有[舵手/machinery]", (0, "equipped_with", 1), 0.9, False),
        ("[本方案/scheme]||[舵手/member]属[乙社/organization]", (1, "member_of", 2), 0.9, False),
        ("[本方案/scheme]||[号手/member]属[甲记/organization]", (1, "member_of", 2), 0.9, True),
    ],
)
def test_a_triple_is_added_only_if_likely_allowed_and_at_odds_with_no_rule(text, link, confidence, is_added):
    extraction, cell, said = Extraction("d"), Evidence(Locator(), "a cell"), marked(text, link)
    scheme = extraction.statement("scheme", "方案", cell)
    extraction.fact(scheme, "equipped_with", extraction.entity("machinery", "500t浮吊", cell), cell, scheme)
    extraction.fact(scheme, "rejects", extraction.entity("technology", "顶推", cell), cell, scheme)
    ends = extraction.entity("member", "舵手", cell), extraction.entity("organization", "甲记", cell)
    extraction.fact(ends[0], "member_of", ends[1], cell, scheme)
    sentence = Sentence(Evidence(Locator(), said.text.split("|")[-1]), "")
    add_triples(schemes.GENRE, [sentence], Saying(said, confidence=confidence), extraction, scheme)
    assert len(extraction.facts) == 3 + is_added


PLAN = """# 青岚市防汛应急预案（虚构）
## 1 总则
### 1.1 适用范围
本预案适用于本市洪水的应对。
## 2 应急响应
### 2.1 Ⅱ级应急响应
#### 2.1.1 启动条件
（1）因洪水死亡10人以上。
#### 2.1.2 响应行动
市水利局要加密巡堤，市气象局每小时报告雨情。
### 2.2 Ⅲ级应急响应
#### 2.2.1 启动条件
（1）因洪水死亡3人以上。
## 3 附则
另管鼠患。
"""


def test_label_places_a_plans_cited_facts_in_their_sentences(headworks, tmp_path):
    (tmp_path / "预案.md").write_text(PLAN, encoding="utf-8")
    headworks("ingest", "预案.md")
    assert headworks("label", "plan-relations", "-o", "a.jsonl", "--json").json["relations"] == 5
    assert set().union(*map(named, read_corpus(tmp_path / "a.jsonl", plans.GENRE.signatures))) == {
        ("本预案", "covers", "洪水"),
        ("Ⅱ级", "triggered_by", "因洪水死亡10人以上"),
        ("Ⅲ级", "triggered_by", "因洪水死亡3人以上"),
        ("要加密巡堤", "done_by", "市水利局"),
        ("每小时报告雨情", "done_by", "市气象局"),
    }


def scheme_with(folder, prose):
    text = (examples.documents("zh") / "芦花河大桥顶推方案.md").read_text(encoding="utf-8")
    (folder / "方案.md").write_text(f"{text}\n\n## 附言\n\n{prose}\n", encoding="utf-8")


def test_label_gives_a_schemes_prose_its_tables_facts_unless_it_denies_them(workspace, tmp_path):
    scheme_with(tmp_path, "每天检查龙门吊。\n\n夜间不使用龙门吊。\n\n另有打桩船。")
    workspace.ingest(tmp_path / "方案.md")
    found = {own.text: named(own) for own in workspace.label("scheme-relations") if "|附言|" in own.text}
    assert found == {
        "本方案|附言|每天检查龙门吊。": {("本方案", "equipped_with", "龙门吊")},
        "本方案|附言|夜间不使用龙门吊。": set(),
    }


@pytest.mark.parametrize("seed", range(20))
def test_an_entity_is_masked_whole_or_not_at_all(seed):
    pytest.importorskip("torch")
    from headworks.learning.masking import masked_units

    masked = masked_units(40, [(0, 3), (10, 13), (20, 23)], random.Random(seed))
    assert sorted(len(masked & set(range(first, first + 4))) for first in (0, 10, 20)) == [0, 4, 4]
    assert len(masked_units(40, [(0, 30)], random.Random(seed))) == 6


@pytest.mark.parametrize("changes", [{}, {"interaction": False}, {"relations": "cnn"}], ids=str)
def test_each_scorer_learns_and_its_export_reads_alike_across_windows(encoder, changes):
    from headworks.learning.export import export
    from headworks.learning.runtime import load_tagger
    from headworks.learning.training import Trainer

    trainer = Trainer(
        Settings(encoder, epochs=8, **TINY, **changes), "zh", schemes.GENRE.labels, schemes.GENRE.signatures
    )
    trainer.fit(CREWS[:240], CREWS[240:270], None, lambda *_: None)
    exported = load_tagger(export(trainer))
    assert len(trainer.relations) == 17
    assert [evaluate_reader(CREWS[270:], own).f1 for own in (trainer.tagger(), exported)] == [1, 1]
    (long,) = exported.read_all(["本方案||现场" + "舵手来自甲记，号手来自乙社。" * 15])
    assert max(link.head.start for link in long.links) > 150


def test_a_scheme_extractor_is_trained_and_ingest_adds_what_it_learned(headworks, encoder, tmp_path):
    scheme_with(tmp_path, "夜间调来飞云架待命。\n\n岸上别家有穿山甲。\n\n雨后更夫来自丙行，炉头来自乙社。")
    write_corpus(CREWS, tmp_path / "corpus.jsonl")
    options = "--corpus", "corpus.jsonl", "--encoder", encoder, "--masking", 1, *QUICK
    assert headworks("train", "scheme-relations", *options, "--json").json["adopted"]
    headworks("ingest", "方案.md")
    records = [json.loads(line) for line in headworks("export").out.splitlines()]
    names = {own["id"]: own["name"] for own in records if own["type"] == "entity"}
    added = [own for own in records if own["type"] == "fact" and own["attributes"].get("by") == "model"]
    assert all(0.7 <= own["attributes"]["confidence"] <= 1 for own in added)
    triples = {(own["source"]["quote"], own["relation"], names[own["subject"]], names[own["object"]]) for own in added}
    assert {(said[:2], *rest) for said, *rest in triples if said[:2] in ("夜间", "岸上", "雨后")} == {
        ("夜间", "equipped_with", headworks("schemes", "list", "--json").json["schemes"][0]["name"], "飞云架"),
        ("雨后", "member_of", "更夫", "丙行"),
        ("雨后", "member_of", "炉头", "乙社"),
    }
    assert "飞云架" not in headworks("schemes", "list", "--json").json["schemes"][0]["machinery"]
    assert "found by a model" in headworks("--lang", "en", "show", "飞云架").out
    assert headworks("evaluate", "scheme-relations", "corpus.jsonl", "--json").json["relation"]["f1"] > 0.95
    assert (tmp_path / "headworks.db.training/scheme-relations/encoder/model.safetensors").exists()
    headworks("train", "scheme-relations", "--forget")
    assert '"model"' not in headworks("export").out


def test_respond_ranks_with_a_hazard_that_only_the_model_read(workspace, encoder, tmp_path):
    (tmp_path / "预案.md").write_text(PLAN, encoding="utf-8")
    workspace.ingest(tmp_path / "预案.md")
    assert workspace.respond("青岚市闹鼠患").plans == ()
    corpus = [
        marked(f"[本预案/response_plan]|{heading}|{verb}[{hazard}/hazard]。", *[(0, "covers", 1)] * (verb[1] == "管"))
        for heading, verb, hazard in product(
            ("附则", "总则", "其他", "说明", "范围"),
            ("另管", "兼管", "也管", "莫问"),
            ("鼠患", "蚁害", "藻华", "蛇祸", "蜂群"),
        )
    ]
    settings = Settings(encoder, epochs=20, patience=20, **TINY)
    assert workspace.train("plan-relations", corpus, None, settings).adopted
    (plan,) = workspace.respond("青岚市闹鼠患").plans
    assert [(lead.text, lead.source.quote) for lead in plan.entities if lead.kind == "model"] == [
        ("鼠患", "另管鼠患。")
    ]


def test_a_sweep_trains_with_the_best_setting_and_an_imprecise_model_is_not_used(headworks, encoder, tmp_path):
    chance = random.Random(1)
    write_corpus([own._replace(links=own.links * (chance.random() < 0.6)) for own in CREWS], tmp_path / "a.jsonl")
    options = "--corpus", "a.jsonl", "--encoder", encoder, *QUICK, "--folds", 2, "--sweep", "epochs=1,8", "--json"
    done = headworks("train", "scheme-relations", *options).json
    assert [(own["changes"], len(own["scores"])) for own in done["card"]["trials"]] == [
        ({"epochs": n}, 2) for n in (1, 8)
    ]
    assert (done["card"]["settings"]["epochs"], done["verdict"]["code"]) == (8, "imprecise")
