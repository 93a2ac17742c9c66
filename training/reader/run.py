"""The two trainings. Each keeps a checkpoint in its folder, and goes on from it."""

import os
import random
from itertools import islice

import torch
import transformers

from headworks.learning.settings import ENCODERS
from training.fitting import DEVICE, fit
from training.reader.batches import Encoder, Stream, scheme_of, vocabulary_of
from training.reader.composing import Composer
from training.reader.distilling import Distilling, Lessons
from training.reader.muon import Muon
from training.reader.student import Student
from training.reader.teacher import Teacher, TeacherAsScorer

PRETRAINED = ENCODERS["zh"]
_LESSONS_REPEATED, _BATCHES_OF_MARKS = 2, 7


def encoder_of(sources, pretrained):
    return Encoder(scheme_of(sources), vocabulary_of(sources), transformers.AutoTokenizer.from_pretrained(pretrained))


def _batches(sources, encoder, make, size, seed):
    stream = Stream(sources, encoder, make, size, seed)
    for batch in torch.utils.data.DataLoader(stream, None, num_workers=max(os.cpu_count() // 2, 1), prefetch_factor=8):
        yield {name: own.to(DEVICE) for name, own in batch.items()}


def teach(sources, encoder, pretrained, folder, steps, size=16):
    torch.manual_seed(1)
    teacher = Teacher(pretrained, encoder.scheme).to(DEVICE)
    bert = set(teacher.network.encoder.parameters())
    groups = [{"params": list(teacher.network.encoder.parameters()), "lr": 1.3e-4}]
    groups.append({"params": [own for own in teacher.parameters() if own not in bert], "lr": 2e-3})

    def losses(seed):
        for batch in _batches(sources, encoder, Composer.for_the_teacher, size, seed):
            yield teacher.loss(batch, encoder.tokenizer.mask_token_id)

    fit(teacher, [torch.optim.AdamW(groups, fused=True)], losses, steps, folder / "teacher.pt")
    return teacher


def trained_teacher(sources, folder):
    """Return the teacher that `teach` left in a folder, to read with."""
    encoder = encoder_of(sources, PRETRAINED)
    teacher = Teacher(PRETRAINED, encoder.scheme).to(DEVICE)
    teacher.load_state_dict(torch.load(folder / "teacher.pt", DEVICE)[0])
    return TeacherAsScorer(teacher, encoder)


def distil(sources, encoder, teacher, folder, steps, size=64):
    """Each new lesson is followed by some earlier ones, and by some batches that have only the written marks.

    A lesson costs the teacher five times what it costs the student, which is why it is used more than once.
    """
    torch.manual_seed(1)
    student, lessons = Student(encoder.scheme, encoder.vocabulary), Lessons(teacher, encoder)
    distilling = Distilling(student, lessons, teacher.transitions.detach()).to(DEVICE)

    def losses(seed):
        marked, earlier = _batches(sources, encoder, Composer.for_the_teacher, size, f"marked {seed}"), []
        for batch in _batches(sources, encoder, Composer.for_the_student, size, f"taught {seed}"):
            earlier.append(lessons(batch))
            batches = [earlier[-1], *random.choices(earlier, k=_LESSONS_REPEATED)]
            batches += islice(marked, _BATCHES_OF_MARKS)
            random.shuffle(batches)
            yield from map(distilling.loss, batches)

    matrices = [own for name, own in student.blocks.named_parameters() if name.endswith(".weight")]
    others = [own for own in distilling.parameters() if not any(own is matrix for matrix in matrices)]
    optimisers = [
        Muon(matrices, 3e-3),
        torch.optim.AdamW(others, 4e-3, (0.9, 0.98), fused=True),
    ]
    fit(distilling, optimisers, losses, steps, folder / "student.pt")
    return student
