"""Rebuild the report reader's weights.

uv run --extra train python -m training.reports.rebuild FOLDER

FOLDER keeps the checkpoint, from which a run goes on.
"""

import argparse
import random
from pathlib import Path

import torch
from torch.nn.functional import mse_loss

from headworks.compliance.sheet.network import WEIGHTS
from headworks.compliance.standard import network as clause_network
from headworks.reading.student import SmallNetwork
from training.clauses.pretraining import bert_vectors, by_length, optimisers_of, padded, vocabulary_of, words_of
from training.fitting import DEVICE, fit
from training.reader.student import normalised
from training.reports.examples import endless
from training.reports.networks import Reader
from training.reports.notation import TRAINING_FILES, as_it_is_read, paragraphs_of

_SHARE_OF_LESSONS, _WEIGHT_OF_VECTORS, _LONGEST_LESSON = 0.25, 3.0, 200


def _lessons(paragraphs):
    """Return batches of the Chinese text with BERT's vectors for it, which teach the reader what words are alike."""
    texts = [[clause_network.OPENING, *words_of(own.text)[:_LONGEST_LESSON]] for own in paragraphs]
    groups = by_length([words for words in texts if not "".join(words).isascii()], len)
    batches = [{"words": own, "present": padded([[True] * len(words) for words in own])} for own in groups]
    return list(zip(batches, bert_vectors(groups), strict=True))


def train(paragraphs, folder, steps):
    torch.manual_seed(1)
    with clause_network.WEIGHTS.open("rb") as file:
        tagger = SmallNetwork(file)
    reader = Reader(tagger, vocabulary_of([own.text for own in paragraphs], tagger.card["vocabulary"])).to(DEVICE)

    def losses(seed):
        random.seed(seed)
        lessons = _lessons(paragraphs)
        for batch in endless(paragraphs, 2400, 0.85):
            yield reader.heads.loss(reader(batch, 0.11)[0], batch)
            while random.random() < _SHARE_OF_LESSONS:
                lesson, wanted = random.choice(lessons)
                given, there = reader.to_vectors(normalised(reader(lesson, 0.1)[1])), lesson["present"]
                yield _WEIGHT_OF_VECTORS * mse_loss(given[there].float(), wanted[there].float())

    fit(reader, optimisers_of(reader, reader.network.blocks, 2e-3), losses, steps, folder / "reader.pt")
    return reader


def main(folder, steps):
    folder.mkdir(parents=True, exist_ok=True)
    train([as_it_is_read(own) for path in TRAINING_FILES for own in paragraphs_of(path)], folder, steps).save(WEIGHTS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=7500)
    main(**vars(parser.parse_args()))
