"""A tiny, randomly started encoder, through training, export and use."""

import json
import random
import re
import sqlite3
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headworks import examples
from headworks.graph.schema import MIGRATIONS, migrate
from headworks.learning.corpora import read_corpus, write_corpus
from headworks.learning.settings import Settings
from headworks.learning.tagging import Example, Tag
from headworks.workspace import Workspace

torch = pytest.importorskip("torch", reason="the train extra is not installed")
transformers = pytest.importorskip("transformers")

from headworks.learning.decoding import NetworkTagger  # noqa: E402
from headworks.learning.export import _traced, export  # noqa: E402
from headworks.learning.runtime import _runner, load_tagger  # noqa: E402
from headworks.learning.training import Trainer  # noqa: E402
from headworks.learning.windows import Cutter  # noqa: E402

QUICK = ("--epochs", 4, "--batch-size", 16, "--encoder-rate", 0.002)


def sentences(count, *slots):
    """Each slot is a label, or "", with its choices."""
    chance, made = random.Random(1), []
    for _ in range(count):
        text, tags = "", []
        for label, choices in slots:
            words = chance.choice(choices.split("|"))
            tags += [Tag(len(text), len(text) + len(words), label)] * bool(label)
            text += words
        made.append(Example(text, tuple(tags)))
    return made


MACHINES = sentences(
    300,
    ("", "现场|夜间|本桥|岸上|主墩|边跨|雨后"),
    ("", "配备|使用|调来|另有"),
    ("machinery", "铁牛|地龙车|飞云架|蜘蛛手|穿山甲"),
    ("", "一台。|两部。|作业。|待命。|备用。"),
)


@pytest.mark.parametrize("language", ["zh", "en"])
@given(text=st.text("闸门 \n\u200b0123abcé𠮷,", max_size=300))
def test_offsets_are_exact_and_a_long_text_is_windowed_whole(encoder, language, text):
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    gate = tokenizer.convert_tokens_to_ids("闸")

    def score(windows):
        scores = np.zeros((len(windows), 40, 3), np.float32)
        for row, window in enumerate(windows):
            assert len(window.ids) <= 40
            scores[row, : len(window.firsts), 1] = [1 if window.ids[at] == gate else -1 for at in window.firsts]
        return scores

    cutter = Cutter(tokenizer.backend_tokenizer.to_str(), language, 40)
    tagger = NetworkTagger(cutter, ["O", "B-a", "I-a"], np.zeros((4, 4), np.float32), score)
    assert [tag.start for tag in tagger.tag(text)] == [at for at, character in enumerate(text) if character == "闸"]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"bert": False},
        {"lstm": "none"},
        {"lstm": "forward"},
        {"loss": "softmax"},
        {"concatenate": True, "frozen": True},
    ],
    ids=str,
)
def test_each_ablation_learns_and_its_export_tags_alike(encoder, changes):
    trainer = Trainer(Settings(encoder, epochs=5, batch_size=8, encoder_rate=0.005, **changes), "zh", ["machinery"])
    trainer.fit(MACHINES[:250], MACHINES[250:], None, lambda *_: None)
    texts = ["夜间使用铁牛待命。", "雨后 另有穿山甲两部。", ""]
    expected = [(Tag(4, 6, "machinery"),), (Tag(5, 8, "machinery"),), ()]
    assert trainer.history[-1].loss < trainer.history[0].loss / 2
    assert trainer.tagger().tag_all(texts) == load_tagger(export(trainer)).tag_all(texts) == expected


def test_an_interrupted_training_resumes_to_the_same_end_and_a_stalled_one_stops(encoder, tmp_path):
    def fit(folder, watch=lambda *_: None, epochs=3):
        trainer = Trainer(Settings(encoder, epochs=epochs, patience=3, encoder_rate=0.005), "zh", ["machinery"])
        trainer.fit(MACHINES[:80], MACHINES[280:], folder, watch)
        return trainer.history

    def interrupt(done, total, history):
        if len(history) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(tmp_path, interrupt)
    steps = []
    assert fit(tmp_path, lambda done, *_: steps.append(done)) == fit(None)
    assert steps[0] == 10
    scores = [epoch.f1 for epoch in fit(tmp_path, epochs=40)]
    assert len(scores) == scores.index(max(scores)) + 1 + 3 < 40


def test_a_patrol_tagger_is_trained_and_then_used_without_torch(headworks, encoder, tmp_path):
    headworks("ingest", examples.documents("zh"))
    notes = sentences(
        300,
        ("office", "青岚|芦花"),
        ("chainage", "K15+500|K3+200|K7+010|K21+900"),
        ("part", "龙头石|虎口墙|马尾槽"),
        ("event", "管涌|裂缝|滑坡|漫顶"),
    )
    write_corpus(notes, tmp_path / "notes.bmes")
    done = headworks("train", "patrol", "--corpus", "notes.bmes", "--encoder", encoder, *QUICK, "--json").json
    assert done["adopted"]
    assert done["evaluation"]["span"]["f1"] > max(0.8, done["current"]["span"]["f1"])
    folder = tmp_path / "headworks.db.training/patrol"
    assert {file.suffix for file in folder.iterdir()} == {".safetensors", ".zip", ".html", ".json", ".svg"}
    assert sorted(zipfile.ZipFile(folder / "model.zip").namelist()) == ["decoder.json", "model.onnx", "tokenizer.json"]

    def plan_without(module):
        script = f"import sys; sys.modules['{module}'] = None; from headworks.cli import main; main()"
        command = [sys.executable, "-c", script, "plan", "青岚K15+500虎口墙管涌", "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)

    assert [m["text"] for m in plan_without("torch")["mentions"]] == ["青岚", "K15+500", "虎口墙", "管涌"]
    assert ".[models]" in plan_without("onnxruntime")["error"]["text"]
    assert headworks("train", "patrol", "--forget", "--json").json == {"forgotten": 1}
    assert plan_without("onnxruntime")["status"] == "ok"


def test_an_adopted_scheme_tagger_rereads_the_store_and_only_adds(headworks, encoder, tmp_path):
    scheme = (examples.documents("zh") / "芦花河大桥顶推方案.md").read_text(encoding="utf-8")
    (tmp_path / "方案.md").write_text(scheme + "\n\n## 附言\n\n夜间调来飞云架待命。\n", encoding="utf-8")
    write_corpus(MACHINES, tmp_path / "corpus.json")

    def machines(name="machinery"):
        return headworks("schemes", "list", "--json").json["schemes"][0][name]

    headworks("ingest", "方案.md")
    before, graph = machines(), headworks("export").out
    options = "--corpus", "corpus.json", "--encoder", encoder, *QUICK, "--folder", "kept"
    headworks("train", "schemes", *options)
    assert "飞云架" in machines("also_found")
    assert machines() == before
    (tmp_path / "方案.md").write_text(re.sub("投入步履式.*", "夜间调来飞云架待命。", scheme), encoding="utf-8")
    headworks("--store", "other.db", "ingest", "方案.md")
    headworks("--store", "other.db", "train", "schemes", *options)
    assert "飞云架" in headworks("--store", "other.db", "schemes", "list", "--json").json["schemes"][0]["machinery"]
    assert headworks("evaluate", "schemes", "corpus.json", "--json").json["span"]["f1"] > 0.95
    assert not headworks("status", "--json").json["documents"][0]["outdated"]
    headworks("train", "schemes", "--forget")
    assert headworks("export").out == graph


def test_a_clause_tagger_that_was_trained_here_takes_the_place_of_the_built_in_one(standard, workspace, encoder):
    clauses = sentences(
        300,
        ("obj", "闸墩甲|底板甲|翼墙甲|护坦甲|铺盖甲|闸门甲"),
        ("prop", "乙肥瘦|乙高矮|乙胖瘦"),
        ("cmp", "不应小于|不应大于"),
        ("Rprop", "1m|2m|3m|0.5m|1.2m|8m"),
    )

    def rule():
        (clause,) = workspace.rules().clauses
        return clause.rules[0].rule

    standard("1.0.1 闸墩甲乙肥瘦不应小于2m。\n")
    before = rule()
    assert workspace.train(
        "clauses", clauses, None, Settings(encoder, batch_size=8, concatenate=True, encoder_rate=0.002)
    ).adopted
    assert (rule().subject, rule().property) == ("闸墩甲", "乙肥瘦") != (before.subject, before.property)


def test_a_model_that_is_no_better_is_not_adopted(headworks, encoder):
    headworks("ingest", examples.documents("zh"))
    done = headworks("train", "clauses", "--encoder", encoder, "--epochs", 1, "--json").json
    assert (done["adopted"], done["current"]["span"]["f1"]) == (False, 1)
    assert headworks("status", "--json").json["models"] == []


def test_a_missing_extra_or_encoder_says_what_to_do(headworks, monkeypatch, tmp_path):
    write_corpus(MACHINES, tmp_path / "c.bio")
    (tmp_path / "empty").mkdir()
    assert "--encoder" in headworks("train", "schemes", "--corpus", "c.bio", "--encoder", "empty").err
    monkeypatch.delitem(sys.modules, "headworks.learning.runs")
    monkeypatch.setitem(sys.modules, "torch", None)
    assert ".[train]" in headworks("train", "schemes", "--corpus", "c.bio").err


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize(("task", "label"), [("patrol", "chainage"), ("clauses", "cmp"), ("schemes", "machinery")])
def test_label_writes_a_corpus_from_the_graph(headworks, tmp_path, language, task, label):
    headworks("ingest", examples.documents(language))
    headworks("label", task, "-o", "out.jsonl")
    assert label in {tag.label for example in read_corpus(tmp_path / "out.jsonl") for tag in example.tags}


def test_a_store_of_the_first_format_opens_whole(tmp_path):
    with Workspace(tmp_path / "new.db") as workspace:
        workspace.ingest(examples.documents("en"))
        graph = list(workspace.export())
    old = sqlite3.connect(path := tmp_path / "old.db", isolation_level=None)
    migrate(old, str(path), MIGRATIONS[:1])
    old.execute("ATTACH ? AS new", (str(tmp_path / "new.db"),))
    for table in ("documents", "originals", "evidence", "entities", "facts", "notices"):
        old.execute(f"INSERT INTO {table} SELECT * FROM new.{table}")
    old.close()
    with Workspace(path) as workspace:
        assert (list(workspace.export()), workspace.status().models) == (graph, ())


def test_int8_products_do_not_overflow_on_any_processor(tmp_path):
    from onnxruntime.quantization import quantize_dynamic

    layer, ones = torch.nn.Linear(64, 64, bias=False), torch.ones(1, 4, 64)
    torch.nn.init.ones_(layer.weight)
    (tmp_path / "exact").write_bytes(_traced(layer, {"ones": ones}, {}))
    quantize_dynamic(tmp_path / "exact", tmp_path / "small", ["MatMul"], per_channel=True)
    assert _runner((tmp_path / "small").read_bytes())({"ones": ones.numpy()}) == pytest.approx(64, abs=0.1)
