"""The loop that every shipped network is trained by. It keeps a checkpoint, and goes on from it."""

import time

import torch
from torch.optim.lr_scheduler import LambdaLR

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Products in bfloat16 are two to three times as quick where the hardware has them, and far slower where it has not.
HAS_BFLOAT16 = torch.cuda.is_bf16_supported() if DEVICE == "cuda" else torch.cpu._is_avx512_bf16_supported()
_STEPS_A_REPORT, _SECONDS_A_CHECKPOINT = 100, 180


def fit(model, optimisers, losses, steps, checkpoint):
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
        with torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16):
            loss = next(coming)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        for part in (*optimisers, *schedules):
            part.step()
        recent.append(loss.detach())
        if step % _STEPS_A_REPORT == 0:
            mean, seconds = sum(recent) / len(recent), time.monotonic() - began
            print(f"{checkpoint.stem} {step}/{steps}: {mean:.3f}, {seconds:.0f} s", flush=True)
            recent = []
        if time.monotonic() - saved > _SECONDS_A_CHECKPOINT or step == steps:
            torch.save([part.state_dict() for part in parts], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            saved = time.monotonic()
    model.eval()
