"""Rebuild the weights of the reader of notes and incidents.

uv run --extra train python -m training.rebuild SHARED FOLDER

SHARED has `data/response-plans` and `data/standards`. FOLDER keeps the checkpoints, from which a run goes on.
"""

import argparse
from pathlib import Path

from headworks.reading.reader import WEIGHTS
from headworks.reading.student import Student
from training.reader import run, scoring
from training.reader.sources import gather
from training.reader.teacher import TeacherAsScorer


def main(shared, folder, teacher_steps, student_steps):
    folder.mkdir(parents=True, exist_ok=True)
    sources = gather(shared)
    encoder = run.encoder_of(sources, run.PRETRAINED)
    teacher = run.teach(sources, encoder, run.PRETRAINED, folder, teacher_steps)
    as_scorer = TeacherAsScorer(teacher, encoder)
    print("teacher, F1 of held-out spans:", scoring.scores(as_scorer, sources.held_out))
    run.distil(sources, encoder, teacher, folder, student_steps).save(WEIGHTS, as_scorer.transitions)
    with WEIGHTS.open("rb") as file:
        print("student, F1 of held-out spans:", scoring.scores(Student(file), sources.held_out))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--teacher-steps", type=int, default=2600)
    parser.add_argument("--student-steps", type=int, default=9000)
    main(**vars(parser.parse_args()))
