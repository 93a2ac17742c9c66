"""The student learns the teacher's scores and its vectors, on text with a like character put in here and there."""

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, kl_div, layer_norm, mse_loss, normalize

from headworks.reading.student import UNKNOWN
from training.reader.batches import in_half_precision
from training.reader.losses import loss_on_marks
from training.reader.student import BLOCKS, WIDTH, normalised

_TEMPERATURE = 2
# Each of these blocks of the student is drawn to this layer of the teacher.
_LAYERS = {BLOCKS // 2: 4, BLOCKS: 8}
_SHARE_REWORDED, _SHARE_UNKNOWN, _NEIGHBOURS, _WORDS_A_STEP = 0.04, 0.005, 6, 768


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
        ids = batch["ids"]
        is_new = (self._entry_of[ids] != UNKNOWN) & (torch.rand(ids.shape, device=ids.device) < _SHARE_REWORDED)
        is_new[:, :2] = False
        ids = torch.where(is_new, self._neighbours[ids, torch.randint_like(ids, _NEIGHBOURS)], ids)
        new_entries = self._entry_of[ids.gather(1, batch["firsts"])]
        return batch | {"ids": ids, "entries": new_entries.where(is_new.gather(1, batch["firsts"]), batch["entries"])}

    @torch.no_grad()
    def __call__(self, batch):
        batch = self._reworded(batch)
        scores, layers = self._teacher(batch)
        vectors = [layer_norm(layers[layer], layers[layer].shape[-1:]).bfloat16() for layer in _LAYERS.values()]
        return batch | {"taught": scores, "vectors": vectors}


class Distilling(nn.Module):
    """Holds the student, and the maps from its vectors to the teacher's, which are thrown away afterwards."""

    def __init__(self, student, teacher_width):
        super().__init__()
        self.student = student
        self.maps = nn.ModuleList(nn.Linear(WIDTH, teacher_width) for _ in _LAYERS)
        self.word_map = nn.Linear(WIDTH, teacher_width, bias=False)

    def _read(self, batch):
        is_unknown = torch.rand(batch["present"].shape, device=batch["present"].device) < _SHARE_UNKNOWN
        is_unknown[:, 0] = False
        with in_half_precision(is_unknown):
            return self.student(batch["entries"].masked_fill(is_unknown, UNKNOWN), batch["present"])

    def loss_on_marks(self, batch, transitions):
        return loss_on_marks(self._read(batch)[0], transitions, self.student.scheme, batch)

    def loss_on_words(self, lessons):
        """Even a character that the text seldom has is drawn to those that the teacher finds like it."""
        some = torch.randint(len(lessons.entries), (_WORDS_A_STEP,), device=lessons.entries.device)
        with in_half_precision(some):
            mapped = self.word_map(self.student.embedding(lessons.entries[some]))
        return 1 - (normalize(mapped.float()) * lessons.vectors[some]).sum(1).mean()

    def loss_on_lesson(self, lesson):
        scheme, present, taught = self.student.scheme, lesson["present"], lesson["taught"]
        scores, layers = self._read(lesson)
        scores, apart = scores.float(), 0
        for columns in (scheme.edge_columns, scheme.label_columns, scheme.stance_columns):
            own, wanted = ((each[:, :, columns] / _TEMPERATURE).log_softmax(2) for each in (scores, taught))
            apart = apart + _TEMPERATURE**2 * kl_div(own, wanted, reduction="none", log_target=True).sum(2)
        for to_teacher, block, wanted in zip(self.maps, _LAYERS, lesson["vectors"], strict=True):
            with in_half_precision(present):
                mapped = to_teacher(normalised(layers[block]))
            apart = apart + mse_loss(mapped.float(), wanted.float(), reduction="none").mean(2)
        own, wanted = (each[:, 0, scheme.topic_columns] / _TEMPERATURE for each in (scores, taught))
        topics = binary_cross_entropy_with_logits(own, wanted.sigmoid(), reduction="none").sum(1).mean()
        return (apart * present).sum() / present.sum() + topics
