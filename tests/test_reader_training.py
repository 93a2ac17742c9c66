"""The reader's training text, and the code that turns it into weights."""

import io
import random
import re
from pathlib import Path
from string import digits

import numpy as np
import pytest

from headworks.emergency.lexicon import lexicon
from headworks.emergency.response.vocabulary import data
from headworks.reading import reader
from headworks.reading.scheme import Scheme
from headworks.reading.stance import STANCES
from headworks.reading.student import Student
from training.reader.composing import Composer
from training.reader.examples import read_marked
from training.reader.sources import Sources

FILES = sorted(Path(__file__).parents[1].glob("training/marked/*/*.txt"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_marked_text_is_well_formed_and_has_the_labels_that_ship(file):
    examples, scheme = read_marked(file), reader.scorer().scheme
    pieces = [piece for example in examples for piece in example.pieces]
    assert [piece.text for piece in pieces if re.search(r"[\[\]|]", piece.text)] == []
    assert {piece.label for piece in pieces} <= set(scheme.labels_by_genre[examples[0].genre])
    assert {piece.stance for piece in pieces} <= set(STANCES)
    assert {topic for example in examples for topic in example.topics or ()} <= set(data()["hazards"])


def test_the_knowledge_files_have_every_label_that_the_reader_gives():
    labels = reader.scorer().scheme.labels_by_genre
    assert set(labels["note"]) - set(lexicon().hazards) == {
        "",
        "at",
        "elsewhere",
        "other",
        "person",
        "reading",
        "fine",
        "chat",
    }
    sorts = {label.rstrip(digits) for label in (*labels["incident"], *labels["criterion"])}
    qualifiers = {"reservoir", "dike", "structure", "key", "river", "water", "station", "tier", "kind"}
    known = {*data()["measures"], *data()["extents"], *data()["events"]}
    assert sorts - known == {"", "hazard", "and", "or", "either", *qualifiers}


def test_a_varied_example_has_other_words_and_the_same_marks():
    examples = [example for file in FILES for example in read_marked(file)]
    composer = Composer(Sources(examples, [], [], examples[:1], [], ["青岚"]), random.Random(1))
    varied = [composer.varied(example) for example in examples[::20]]
    assert [[p[1:] for p in own.pieces] for own in varied] == [[p[1:] for p in own.pieces] for own in examples[::20]]
    assert varied != examples[::20]


def test_the_student_gives_the_same_scores_in_numpy_as_in_pytorch_whatever_the_padding():
    torch = pytest.importorskip("torch", reason="the train extra is not installed")
    from training.reader.student import Student as InPyTorch

    torch.manual_seed(1)
    vocabulary = ["<unknown>", "<note>", *"堤脚渗水"]
    trained, file = InPyTorch(Scheme(["", "seepage"], {"note": ["", "seepage"]}, ["flood"]), vocabulary), io.BytesIO()
    trained.save(file, np.zeros((4, 4), np.float32))
    entries = torch.tensor([[1, *[2, 3, 0, 4, 5] * 9, 0, 0, 0]])
    expected = trained(entries, torch.arange(49)[None] < 46)[0][0, :46].detach().numpy()
    file.seek(0)
    assert np.abs(Student(file).scores("note", list("堤脚在渗水" * 9)) - expected).max() < 0.05
