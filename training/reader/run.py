"""The two trainings. Each keeps a checkpoint in its folder, and goes on from it."""

import os
import random
import time
from itertools import islice

import torch
import transformers
from torch.optim.lr_scheduler import LambdaLR

from headworks.learning.settings import ENCODERS
from training.reader.batches import Encoder, Stream, scheme_of, vocabulary_of
from training.reader.composing import Composer
from training.reader.distilling import Distilling, Lessons
from training.reader.muon import Muon
from training.reader.student import Student
from training.reader.teacher import Teacher, TeacherAsScorer

PRETRAINED = ENCODERS["zh"]
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Products in bfloat16 are two to three times as quick where the hardware has them, and far slower where it has not.
_HAS_BFLOAT16 = torch.cuda.is_bf16_supported() if DEVICE == "cuda" else torch.cpu._is_avx512_bf16_supported()
_STEPS_A_REPORT, _SECONDS_A_CHECKPOINT = 100, 180
_LESSONS_REPEATED, _BATCHES_OF_MARKS = 2, 7


def encoder_of(sources, pretrained):
    return Encoder(scheme_of(sources), vocabulary_of(sources), transformers.AutoTokenizer.from_pretrained(pretrained))


def _batches(sources, encoder, make, size, seed):
    stream = Stream(sources, encoder, make, size, seed)
    for batch in torch.utils.data.DataLoader(stream, None, num_workers=max(os.cpu_count() // 2, 1), prefetch_factor=8):
        yield {name: own.to(DEVICE) for name, own in batch.items()}


def _fit(model, optimisers, losses, steps, checkpoint):
    """`losses` takes the step to start from, and yields a loss for each step.

    The rate rises over the first twentieth of the steps, and falls to nothing over the rest.
    """
    schedules = [LambdaLR(own, lambda n: min(20 * (n + 1) / steps, 1 - n / steps)) for own in optimisers]
    parts = (model, *optimisers, *schedules)
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint, DEVICE), strict=True):
            part.load_state_dict(state)
    done, recent = schedules[0].last_epoch, []
    began = saved = time.monotonic()
    model.train()
    coming = losses(done)
    for step in range(done + 1, steps + 1):
        model.zero_grad()
        with torch.autocast(DEVICE, torch.bfloat16, enabled=_HAS_BFLOAT16):
            loss = next(coming)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        for part in (*optimisers, *schedules):
            part.step()
        recent.append(loss.detach())
        if step % _STEPS_A_REPORT == 0:
            mean, seconds = sum(recent) / len(recent), time.monotonic() - began
            print(f"{checkpoint.stem} {step}/{steps}: {mean:.3f}, {seconds:.0f} s")
            recent = []
        if time.monotonic() - saved > _SECONDS_A_CHECKPOINT or step == steps:
            torch.save([part.state_dict() for part in parts], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            saved = time.monotonic()
    model.eval()


def teach(sources, encoder, pretrained, folder, steps, size=16):
    torch.manual_seed(1)
    teacher = Teacher(pretrained, encoder.scheme).to(DEVICE)
    bert = set(teacher.network.encoder.parameters())
    groups = [{"params": list(teacher.network.encoder.parameters()), "lr": 1.3e-4}]
    groups.append({"params": [own for own in teacher.parameters() if own not in bert], "lr": 2e-3})

    def losses(seed):
        for batch in _batches(sources, encoder, Composer.for_the_teacher, size, seed):
            yield teacher.loss(batch, encoder.tokenizer.mask_token_id)

    _fit(teacher, [torch.optim.AdamW(groups, fused=True)], losses, steps, folder / "teacher.pt")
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
    _fit(distilling, optimisers, losses, steps, folder / "student.pt")
    return student
