"""Rebuild the clause tagger's weights.

uv run --extra train python -m training.clauses.rebuild SHARED FOLDER

SHARED has `data/standards`. FOLDER keeps the checkpoints, from which a run goes on.
"""

import argparse
import random
from pathlib import Path

import torch
from torch.nn.functional import layer_norm, mse_loss

from headworks.compliance.standard.network import MARK_COLUMNS, WEIGHTS
from training.clauses import corpus
from training.clauses.examples import batches_of, endless
from training.clauses.networks import Student, Teacher
from training.clauses.pretraining import narrowed, optimisers_of, pretrain, vocabulary_of
from training.fitting import DEVICE, HAS_BFLOAT16, fit
from training.reader.student import normalised

_SHARE_OF_LESSONS, _WEIGHT_OF_VECTORS = 0.35, 2.0


def teach(marked, folder, steps):
    torch.manual_seed(1)
    teacher = Teacher().to(DEVICE)
    bert = list(teacher.network.encoder.parameters())
    others = [own for own in teacher.parameters() if not any(own is part for part in bert)]
    groups = [{"params": bert, "lr": 1.5e-4}, {"params": others, "lr": 3e-3}]

    def losses(seed):
        random.seed(seed)
        for batch in endless([own for own in marked if not own.text.isascii()], 900, 0.25):
            yield teacher.heads.loss(teacher(batch)[0], batch)

    fit(teacher, [torch.optim.AdamW(groups, fused=True)], losses, steps, folder / "teacher.pt")
    return teacher


@torch.no_grad()
def _lessons(teacher, sentences):
    """Return batches with the teacher's chances of each mark, and its vectors."""
    batches, chances, vectors = batches_of([own for own in sentences if not own.text.isascii()], 2400), [], []
    for batch in batches:
        with torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16):
            outputs, own = teacher(batch)
        chances.append(outputs[:, :, MARK_COLUMNS].float().softmax(2))
        vectors.append(layer_norm(own, own.shape[2:]).bfloat16())
    return list(zip(batches, chances, narrowed(vectors), strict=True))


def _lesson_loss(student, batch, chances, wanted):
    outputs, vectors = student(batch, 0.04)
    places = torch.arange(outputs.shape[1], device=outputs.device)
    own = batch["present"] & (places >= batch["facts"][:, :1])
    marks = -(chances * outputs[:, :, MARK_COLUMNS].log_softmax(2)).sum(2)[own].mean()
    given = student.to_vectors(normalised(vectors)).float()
    return 4 * marks + _WEIGHT_OF_VECTORS * mse_loss(given[own], wanted[own].float())


def distil(marked, unmarked, pretrained, teacher, folder, steps):
    """The student learns the marks, and the teacher's reading of the marked and the unmarked sentences."""
    torch.manual_seed(1)
    student = Student(pretrained, vocabulary_of([own.text for own in marked], pretrained.vocabulary)).to(DEVICE)

    def losses(seed):
        random.seed(seed)
        lessons = _lessons(teacher, [*marked, *unmarked]) if teacher else []
        for batch in endless(marked, 2400, 0.6):
            yield student.heads.loss(student(batch, 0.07)[0], batch)
            while lessons and random.random() < _SHARE_OF_LESSONS:
                yield _lesson_loss(student, *random.choice(lessons))

    fit(student, optimisers_of(student, student.network.blocks, 1.5e-3), losses, steps, folder / "student.pt")
    return student


def main(shared, folder, pretraining_steps, teacher_steps, student_steps):
    folder.mkdir(parents=True, exist_ok=True)
    sentences = corpus.sentences_of([*corpus.real_standards(shared), *corpus.fictional_standards()])
    marked = [own for own in sentences if own.marking] + corpus.written()
    unmarked = [own for own in sentences if not own.marking]
    pretrained = pretrain(corpus.plain_text(shared), folder, pretraining_steps)
    teacher = teach(marked, folder, teacher_steps)
    distil(marked, unmarked, pretrained, teacher, folder, student_steps).save(WEIGHTS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pretraining-steps", type=int, default=4500)
    parser.add_argument("--teacher-steps", type=int, default=1500)
    parser.add_argument("--student-steps", type=int, default=8000)
    main(**vars(parser.parse_args()))
