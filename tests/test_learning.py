import json
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headworks.learning.corpora import read_corpus, write_corpus
from headworks.learning.partial import with_unknowns
from headworks.learning.scoring import evaluate
from headworks.learning.splitting import split
from headworks.learning.tagging import Example, Tag
from headworks.messages import HeadworksError


@st.composite
def examples(draw):
    text, tags = "巡查", []
    for words, label in draw(
        st.lists(st.tuples(st.text('闸门K15+#O𠮷 "', max_size=5), st.sampled_from(["", "a", "b-c"])))
    ):
        words = f"渠{words}堤" if label else words
        tags += [Tag(len(text), len(text) + len(words), label)] * bool(label)
        text += words
    return Example(text + "完毕" * 20, tuple(tags), draw(st.sampled_from(["", "手册 1"])))


@pytest.mark.parametrize("extension", [".jsonl", ".json", ".bio", ".bmes"])
@given(corpus=st.lists(examples(), min_size=1, max_size=3))
def test_a_corpus_is_read_as_it_was_written(tmp_path, extension, corpus):
    (path := tmp_path / f"corpus{extension}").unlink(missing_ok=True)
    write_corpus(corpus, path)
    assert read_corpus(path) == corpus


STUDIO = {"type": "labels", "value": {"start": 0, "end": 2, "labels": ["work"]}}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\r\n渡\tB-work\r\n槽\tI-work\r\n漏\tO\r\n\r\n\r\n"),
        ("a.BMES", "渡 B-work\n槽 E-work\n漏 O"),
        ("a.conll", "-DOCSTART- O\n\n渡 n B-work\n槽 n I-work\n漏 v O"),
        ("a.jsonl", '{"id": 1, "text": "渡槽漏", "labels": [[0, 2, "work"]]}\n\n'),
        ("a.jsonl", '{"text": "渡槽漏", "entities": [{"start_offset": 0, "end_offset": 2, "label": "work"}]}'),
        ("a.json", json.dumps([{"text": "渡槽漏", "label": [STUDIO["value"]]}])),
        (
            "a.json",
            json.dumps(
                [{"data": {"text": "渡槽漏"}, "predictions": [{"result": []}], "annotations": [{"result": [STUDIO]}]}]
            ),
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_each_tools_export_is_read(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_corpus(tmp_path / name) == [Example("渡槽漏", (Tag(0, 2, "work"),))]


def test_english_words_are_joined_by_spaces(tmp_path):
    (tmp_path / "a.bio").write_text("The O\nmain B-work\ngate I-work\n")
    assert read_corpus(tmp_path / "a.bio") == [Example("The main gate", (Tag(4, 13, "work"),))]


@pytest.mark.parametrize(
    ("name", "text", "where"),
    [
        ("a.bio", "渡 B-work\n\n槽 work\n", "Line 3"),
        ("a.bio", "渡 B-work\n槽\n", "Line 2"),
        ("a.jsonl", '{"text": "a", "label": []}\n{"text": "a"', "Line 2"),
        ("a.jsonl", '{"text": 3, "label": []}', "Line 1"),
        ("a.jsonl", '\n{"text": "ab", "label": [[0, 3, "x"]]}', "line 2, the span 0–3"),
        ("a.jsonl", '{"text": "abc", "label": [[0, 2, "x"], [1, 3, "y"]]}', "line 1, spans overlap"),
        ("a.json", '[\n{"data": }]', "Line 2"),
        ("a.json", '[{"data": {}, "annotations": [{"result": []}]}]', "Task 1"),
    ],
)
def test_a_malformed_corpus_names_its_line(tmp_path, name, text, where):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(HeadworksError, match=where):
        read_corpus(tmp_path / name)


def test_a_corpus_never_replaces_a_file(tmp_path):
    (tmp_path / "a.bio").write_text("corrected")
    with pytest.raises(HeadworksError):
        write_corpus([Example("闸")], tmp_path / "a.bio")
    assert (tmp_path / "a.bio").read_text() == "corrected"


@pytest.mark.parametrize("seed", range(5))
def test_a_split_is_seeded_stratified_and_keeps_groups_whole(seed):
    corpus = [Example(f"{n}", (Tag(0, 1, "rare" if n < 20 else "common"),), f"g{n // 2}") for n in range(400)]
    rest, part = split(corpus, 0.2, seed)
    assert Counter(example.tags[0].label for example in part) == {"rare": 4, "common": 76}
    assert sorted(rest + part) == sorted(corpus)
    assert {example.group for example in rest}.isdisjoint(example.group for example in part)
    assert split(corpus[::-1], 0.2, seed) == (rest, part) != split(corpus, 0.2, seed + 1)


def test_scores_by_span_and_by_character_differ():
    scores = evaluate([Example("渡槽 漏水了", (Tag(0, 2, "a"), Tag(3, 5, "b")))], [[Tag(0, 2, "a"), Tag(3, 6, "b")]])
    assert (scores.span.f1, scores.span_by_label["a"].f1, scores.span_by_label["b"].f1) == (0.5, 1, 0)
    assert scores.character.f1 == pytest.approx((1 + 1 + 1 + 2 / 3) / 4)
    assert scores.confusion == {
        "a": {"a": 2, "b": 0, "O": 0},
        "b": {"a": 0, "b": 2, "O": 0},
        "O": {"a": 0, "b": 1, "O": 0},
    }


def test_what_is_elsewhere_an_entity_is_unknown_and_not_held_against_a_tagger():
    corpus = with_unknowns([Example("的闸", (Tag(1, 2, "a"),)), Example("的闸"), Example("的闸")], "zh")
    assert corpus[1].tags == (Tag(1, 2, "?"),)
    assert [evaluate(corpus, [[tag]] * 3).span.precision for tag in (Tag(1, 2, "a"), Tag(0, 1, "a"))] == [1, 0]


def path_score(path, scores, transitions):
    steps = pairwise((-1, *path, -1))
    return sum(scores[n, mark] for n, mark in enumerate(path)) + sum(transitions[step] for step in steps)


@pytest.mark.parametrize("known", [1.0, 0.5])
@pytest.mark.parametrize("seed", range(5))
def test_the_crf_and_the_bcrf_agree_with_enumerating_every_sequence(seed, known):
    torch = pytest.importorskip("torch")
    from headworks.learning.crf import crf_loss, softmax_loss
    from headworks.learning.viterbi import best_path

    chance, lengths = np.random.default_rng(seed), [4, 1, 3]
    scores, transitions = chance.normal(size=(3, 4, 3)), chance.normal(size=(4, 4))
    allowed = np.eye(3, dtype=bool)[chance.integers(3, size=(3, 4))] | (chance.random((3, 4, 1)) > known)
    given_, between, permitted, counts = map(torch.tensor, (scores, transitions, allowed, lengths))
    losses = crf_loss(given_, between, permitted, counts), softmax_loss(given_, permitted, counts)
    for (row, length), (loss, steps) in product(
        enumerate(lengths), zip(losses, (transitions, 0 * transitions), strict=True)
    ):
        odds = {path: np.exp(path_score(path, scores[row], steps)) for path in product(range(3), repeat=length)}
        agreeing = sum(own for path, own in odds.items() if allowed[row, range(length), path].all())
        assert loss[row].item() == pytest.approx(-np.log(agreeing / sum(odds.values())), abs=1e-9)
        assert tuple(best_path(scores[row, :length], steps)) == max(odds, key=odds.get)
