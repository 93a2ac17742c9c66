"""The two papers' scorers of a pair of entities: the bridge-schemes paper's CNN, and the ICNN."""

import torch
from torch import Tensor, nn

from headworks.learning.settings import Settings

_NEVER = -1e4
_FARTHEST_UNIT, _POSITION = 30, 16
_FARTHEST_ENTITY, _COLUMNS, _FILTERS = 6, 8, 16


def _inside(features: Tensor, entities: Tensor) -> tuple[Tensor, Tensor]:
    """For each entity: how far each unit is from it, and the mean of its own units' features."""
    at = torch.arange(features.shape[0], device=features.device)[None]
    away = (at - entities[:, :1]).clamp(max=0) + (at - entities[:, 1:2]).clamp(min=0)
    within = (away == 0).float()
    return away, within @ features / within.sum(1, keepdim=True)


class CNN(nn.Module):
    """A convolution over word vectors and each word's distances from the two entities, pooled over the sentence.

    A convolution is linear, so the words' part and each entity's are worked out once and added for each pair.
    """

    def __init__(self, settings: Settings, labels: int, relations: int) -> None:
        super().__init__()
        width = settings.dimension
        self.words = nn.Conv1d(2 * width, width, 3, padding=1)
        self.positions, self.kinds = nn.Embedding(2 * _FARTHEST_UNIT + 1, _POSITION), nn.Embedding(labels, _POSITION)
        self.places = nn.Conv1d(_POSITION, 2 * width, 3, padding=1)
        self.names = nn.Linear(2 * width + _POSITION, 2 * width)
        self.output = nn.Sequential(nn.Tanh(), nn.Dropout(settings.dropout), nn.Linear(2 * width, relations))

    def forward(self, features: Tensor, entities: Tensor, heads: Tensor) -> Tensor:
        away, means = _inside(features, entities)
        positions = self.positions(away.clamp(-_FARTHEST_UNIT, _FARTHEST_UNIT) + _FARTHEST_UNIT)
        as_head, as_tail = self.places(positions.transpose(1, 2)).chunk(2, 1)
        sentence = ((self.words(features.t()[None]) + as_head[heads])[:, None] + as_tail[None]).max(3).values
        head, tail = self.names(torch.cat([means, self.kinds(entities[:, 2])], 1)).chunk(2, 1)
        scores: Tensor = self.output(torch.cat([sentence, head[heads][:, None] + tail[None]], 2))
        return scores


class ICNN(nn.Module):
    """A reconstruction, close to InteractE: our copy of the paper has lost its equations.

    A head and a relation are convolved in one dimension, and laid out as two matrices: with their rows alternating,
    and with their features alternating. Each is convolved, the maps are added, and the result meets each tail in an
    inner product. With no `interaction`, the head is only stacked on the relation. Ours is that a tail's vector has
    the text between the two, and their order.
    """

    def __init__(self, settings: Settings, labels: int, relations: int) -> None:
        super().__init__()
        features, self.width = 2 * settings.dimension, -(-settings.dimension // _COLUMNS) * _COLUMNS
        self.kinds, self.relations = nn.Embedding(labels, _POSITION), nn.Embedding(relations, self.width)
        self.ends = nn.Sequential(nn.Linear(2 * features + _POSITION, 2 * self.width), nn.GELU())
        self.between, self.order = nn.Linear(features, self.width), nn.Embedding(2 * _FARTHEST_ENTITY + 1, self.width)
        self.tails = nn.Sequential(nn.GELU(), nn.Dropout(settings.dropout), nn.Linear(self.width, self.width))
        self.line = nn.Conv1d(2, 2, 3, padding=1) if settings.interaction else None
        self.planes = nn.ModuleList(nn.Conv2d(1, _FILTERS, 3, padding=1) for _ in range(1 + settings.interaction))
        self.query = nn.Sequential(
            nn.ReLU(), nn.Flatten(), nn.Linear(2 * self.width * _FILTERS, self.width), nn.LayerNorm(self.width)
        )
        if self.line:
            nn.init.dirac_(self.line.weight)

    def _matrices(self, pairs: Tensor) -> list[Tensor]:
        if self.line is None:
            return [pairs]
        pairs = self.line(pairs)
        return [pairs.reshape(-1, 2, self.width // _COLUMNS, _COLUMNS).transpose(1, 2), pairs.transpose(1, 2)]

    def forward(self, features: Tensor, entities: Tensor, heads: Tensor) -> Tensor:
        away, means = _inside(features, entities)
        edges = features[entities[:, 0]] + features[entities[:, 1]]
        head, tail = self.ends(torch.cat([means, edges, self.kinds(entities[:, 2])], 1)).chunk(2, 1)
        pairs = torch.stack(torch.broadcast_tensors(head[heads][:, None], self.relations.weight[None]), 2)  # type: ignore[no-untyped-call]
        matrices = self._matrices(pairs.reshape(-1, 2, self.width))
        shape = -1, 1, 2 * self.width // _COLUMNS, _COLUMNS
        maps = sum(plane(own.reshape(shape)) for plane, own in zip(self.planes, matrices, strict=True))
        queries = self.query(maps).reshape(-1, self.relations.num_embeddings, self.width)
        gaps = (away[heads][:, None] * away[None] < 0).float()
        between = gaps @ self.between(features) / (gaps.sum(2, keepdim=True) + 1)
        steps = torch.arange(entities.shape[0], device=heads.device)[None] - heads[:, None]
        tails = self.tails(
            tail[None] + between + self.order(steps.clamp(-_FARTHEST_ENTITY, _FARTHEST_ENTITY) + _FARTHEST_ENTITY)
        )
        scores: Tensor = tails @ queries.transpose(1, 2) / self.width**0.5
        return scores


class Pairs(nn.Module):
    """As `Linker.score`. `possible` says which relations can hold from an entity of one label to one of another."""

    possible: Tensor

    def __init__(self, settings: Settings, possible: Tensor) -> None:
        super().__init__()
        self.register_buffer("possible", possible.float())
        self.scorer = {"cnn": CNN, "icnn": ICNN}[settings.relations](settings, *possible.shape[1:])

    def forward(self, features: Tensor, entities: Tensor, heads: Tensor) -> Tensor:
        labels, firsts = entities[:, 2], entities[:, 0]
        possible = self.possible[labels[heads]][:, labels] * (firsts[heads][:, None] != firsts[None])[:, :, None]
        scores = self.scorer(features, entities, heads) + _NEVER * (1 - possible)
        return torch.cat([torch.zeros_like(scores[:, :, :1]), scores], 2).log_softmax(2)
