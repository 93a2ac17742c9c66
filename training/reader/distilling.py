"""The student learns the written marks, and the teacher's scores and vectors."""

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, kl_div, layer_norm, mse_loss, normalize

from headworks.reading.student import UNKNOWN
from training.reader.batches import IGNORED
from training.reader.losses import loss_on_marks
from training.reader.student import BLOCKS, WIDTH, normalised

_TEMPERATURE = 2
_WEIGHT_OF_MARKS, _WEIGHT_OF_SCORES, _WEIGHT_OF_VECTORS = 2, 0.5, 2
# Each of these blocks of the student is drawn to this layer of the teacher. A third of each vector is enough for that.
_LAYERS, _COORDINATES = {BLOCKS // 2: 4, BLOCKS: 6}, 256
_TEXTS_REWORDED, _SHARE_REWORDED, _NEIGHBOURS = 0.5, 0.08, 5
_SHARE_UNKNOWN, _WORDS_A_STEP = 0.01, 512


class Lessons:
    """What the teacher makes of a batch. It knows which characters are alike, as 垮 and 塌 are."""

    def __init__(self, teacher, encoder):
        self._teacher, device = teacher, teacher.transitions.device
        words = encoder.tokenizer.convert_ids_to_tokens(range(len(encoder.tokenizer)))
        entries = [encoder.entries.get(word, UNKNOWN) if "一" <= word <= "鿿" else UNKNOWN for word in words]
        self._entry_of = torch.tensor(entries, device=device)
        ids = self._entry_of.nonzero()[:, 0]
        vectors = teacher.network.encoder.get_input_embeddings().weight[ids]
        self.entries, self.vectors = self._entry_of[ids], normalize(vectors - vectors.mean(0))
        self._neighbours = torch.zeros(len(words), _NEIGHBOURS, dtype=torch.long, device=device)
        self._neighbours[ids] = ids[(self.vectors @ self.vectors.T).topk(_NEIGHBOURS + 1).indices[:, 1:]]

    def _reworded(self, batch):
        """Put a like character into some texts here and there. That may change the sense, so they lose their marks."""
        ids, firsts = batch["ids"], batch["firsts"]
        is_reworded = torch.rand(len(ids), 1, device=ids.device) < _TEXTS_REWORDED
        is_new = is_reworded & (self._entry_of[ids] != UNKNOWN)
        is_new &= torch.rand(ids.shape, device=ids.device) < _SHARE_REWORDED
        is_new[:, :2] = False
        ids = torch.where(is_new, self._neighbours[ids, torch.randint_like(ids, _NEIGHBOURS)], ids)
        entries = self._entry_of[ids.gather(1, firsts)].where(is_new.gather(1, firsts), batch["entries"])
        marks = {name: batch[name].masked_fill(is_reworded, IGNORED) for name in ("edges", "labels", "stances")}
        return batch | marks | {"ids": ids, "entries": entries}

    @torch.no_grad()
    def __call__(self, batch):
        batch = self._reworded(batch)
        scores, layers = self._teacher(batch)
        vectors = [layer_norm(layers[layer][:, :, :_COORDINATES], [_COORDINATES]).half() for layer in _LAYERS.values()]
        return batch | {"taught": scores.half(), "vectors": vectors}


class Distilling(nn.Module):
    """Holds the student, and the maps from its vectors to the teacher's, which are thrown away afterwards."""

    def __init__(self, student, lessons, transitions):
        super().__init__()
        self.student, self._lessons, self._transitions = student, lessons, transitions
        self.maps = nn.ModuleList(nn.Linear(WIDTH, _COORDINATES) for _ in _LAYERS)
        self.word_map = nn.Linear(WIDTH, lessons.vectors.shape[1], bias=False)

    def _loss_on_words(self):
        """Even a character that the text seldom has is drawn to those that the teacher finds like it."""
        entries = self._lessons.entries
        some = torch.randint(len(entries), (_WORDS_A_STEP,), device=entries.device)
        mapped = self.word_map(self.student.embedding(entries[some]))
        return 1 - (normalize(mapped) * self._lessons.vectors[some]).sum(1).mean()

    def _loss_on_lesson(self, scores, layers, lesson):
        scheme, present, taught, apart = self.student.scheme, lesson["present"], lesson["taught"].float(), 0
        for columns in (scheme.edge_columns, scheme.label_columns, scheme.stance_columns):
            own, wanted = ((each[:, :, columns] / _TEMPERATURE).log_softmax(2) for each in (scores, taught))
            divergence = kl_div(own, wanted, reduction="none", log_target=True).sum(2)
            apart = apart + _WEIGHT_OF_SCORES * _TEMPERATURE**2 * divergence
        for to_teacher, block, wanted in zip(self.maps, _LAYERS, lesson["vectors"], strict=True):
            distance = mse_loss(to_teacher(normalised(layers[block])), wanted.float(), reduction="none").mean(2)
            apart = apart + _WEIGHT_OF_VECTORS * distance
        own, wanted = (each[:, 0, scheme.topic_columns] / _TEMPERATURE for each in (scores, taught))
        topics = binary_cross_entropy_with_logits(own, wanted.sigmoid(), reduction="none").sum(1).mean()
        return (apart * present).sum() / present.sum() + _WEIGHT_OF_SCORES * topics

    def loss(self, batch):
        is_unknown = torch.rand(batch["present"].shape, device=batch["present"].device) < _SHARE_UNKNOWN
        is_unknown[:, 0] = False
        scores, layers = self.student(batch["entries"].masked_fill(is_unknown, UNKNOWN), batch["present"])
        loss = _WEIGHT_OF_MARKS * loss_on_marks(scores, self._transitions, self.student.scheme, batch)
        loss = loss + self._loss_on_words()
        return loss + self._loss_on_lesson(scores, layers, batch) if "taught" in batch else loss
