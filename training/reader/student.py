"""The student in PyTorch: the twin of `headworks.reading.student`. It starts from random weights."""

import json
from dataclasses import asdict

import numpy as np
import torch
from torch import nn
from torch.nn.functional import conv1d, rms_norm

from headworks.reading.student import EPSILON

WIDTH, BLOCKS = 192, 4
_HEADS, _TAPS, _REACH, _WIDENED = 6, 5, 32, 512


def normalised(rows):
    return rms_norm(rows, rows.shape[-1:], eps=EPSILON)


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.taps = nn.Parameter(torch.randn(_TAPS, WIDTH) * 0.1)
        # Each head begins with a leaning of its own to what is near.
        distances = torch.arange(-_REACH, _REACH + 1).abs()
        self.by_distance = nn.Parameter(-(0.5 ** torch.arange(1, _HEADS + 1))[:, None] * distances)
        self.project, self.merge = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, _WIDENED), nn.Linear(_WIDENED, WIDTH)

    def forward(self, rows, present):
        near = (normalised(rows) * present[:, :, None]).transpose(1, 2)
        rows = rows + conv1d(near, self.taps.T[:, None], padding=_TAPS // 2, groups=WIDTH).transpose(1, 2)
        queries, keys, values = self.project(normalised(rows)).unflatten(2, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        places = torch.arange(rows.shape[1], device=rows.device)
        leaning = self.by_distance[:, (places - places[:, None]).clamp(-_REACH, _REACH) + _REACH]
        # On a CPU, PyTorch's own attention works in full precision when its mask is trained, and takes twice as long.
        absent = torch.where(present, 0, -1e4).to(queries.dtype)[:, None, None]
        affinity = (queries * queries.shape[-1] ** -0.5) @ keys.mT + leaning.to(queries.dtype) + absent
        attended = affinity.softmax(3, dtype=queries.dtype) @ values
        rows = rows + self.merge(attended.transpose(1, 2).flatten(2))
        return rows + self.narrow(self.widen(normalised(rows)).relu())


class SmallNetwork(nn.Module):
    def __init__(self, vocabulary, outputs):
        super().__init__()
        self.vocabulary = vocabulary
        self.embedding = nn.Embedding(len(vocabulary), WIDTH)
        nn.init.normal_(self.embedding.weight, std=0.2)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.output = nn.Linear(WIDTH, outputs)

    def forward(self, entries, present, hints=0):
        """Return the scores, and each block's vectors for the tokens."""
        layers = [self.embedding(entries) + hints]
        for block in self.blocks:
            layers.append(block(layers[-1], present))
        return self.output(normalised(layers[-1])).float(), layers

    def write(self, file, card, **arrays):
        card = card | {"vocabulary": self.vocabulary, "blocks": BLOCKS}
        arrays["card"] = np.frombuffer(json.dumps(card).encode(), np.uint8)
        for name, weights in self.state_dict().items():
            arrays[name] = weights.float().cpu().numpy()
            if name.endswith(".weight"):
                scale = arrays[f"{name}.scale"] = np.abs(arrays[name]).max(1, keepdims=True) / 127
                arrays[name] = np.round(arrays[name] / scale).astype(np.int8)
        np.savez(file, **arrays)


class Student(SmallNetwork):
    def __init__(self, scheme, vocabulary):
        super().__init__(vocabulary, scheme.topic_columns.stop)
        self.scheme = scheme

    def save(self, file, transitions):
        self.write(file, {"scheme": asdict(self.scheme)}, transitions=transitions)
