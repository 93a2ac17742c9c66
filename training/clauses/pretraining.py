"""The student first learns to give BERT's vectors for the standards' text, of which some is hidden from it.

That teaches it the words of the trade, which the marked sentences are too few to do.
"""

import random
from collections import Counter

import torch
import transformers
from torch.nn.functional import layer_norm, mse_loss
from torch.nn.utils.rnn import pad_sequence

from headworks.compliance.standard.network import AFTER_THE_LEAD_IN, OPENING
from headworks.learning.settings import ENCODERS
from headworks.reading.student import UNKNOWN
from headworks.reading.tokens import entry_of, tokens
from training.fitting import DEVICE, HAS_BFLOAT16, fit
from training.reader.muon import Muon
from training.reader.student import WIDTH, SmallNetwork

_LAYERS, _TOKENS_A_BATCH, _SHARE_HIDDEN = 7, 3000, 0.12


def words_of(text):
    return [token.word for token in tokens(text)]


def vocabulary_of(texts, known=("", OPENING, AFTER_THE_LEAD_IN)):
    counted = Counter(entry_of(word) for text in texts for word in words_of(text))
    return [*known, *sorted({entry for entry, count in counted.items() if count > 1} - set(known))]


def by_length(items, length, tokens_a_batch=_TOKENS_A_BATCH):
    """Return batches of items that are about equally long, so that little is spent on padding."""
    batches = [[]]
    for item in sorted(items, key=length):
        if batches[-1] and (len(batches[-1]) + 1) * length(item) > tokens_a_batch:
            batches.append([])
        batches[-1].append(item)
    return batches


def padded(rows):
    return pad_sequence([torch.as_tensor(row) for row in rows], batch_first=True).to(DEVICE)


class Pieces:
    """BERT is given the first piece of each token, so that its rows are the student's."""

    def __init__(self):
        self._tokenizer, self._ids = transformers.AutoTokenizer.from_pretrained(ENCODERS["zh"]), {}
        self._ids |= {OPENING: self._tokenizer.cls_token_id, AFTER_THE_LEAD_IN: self._tokenizer.sep_token_id}

    def of(self, words):
        for word in set(words) - self._ids.keys():
            self._ids[word] = [*self._tokenizer.encode(word, add_special_tokens=False), self._tokenizer.unk_token_id][0]
        return [self._ids[word] for word in words]


def narrowed(vectors):
    """Return each batch's vectors along their principal axes, as wide as the student's."""
    sample = torch.cat([random.choice(own).float() for own in random.choices(vectors, k=600)])
    mean = sample.mean(0)
    axes = torch.linalg.svd(sample - mean, full_matrices=False).Vh[:WIDTH].T
    # Halfway to whitening: the fainter axes count for more, but do not drown the others.
    axes = axes / ((sample - mean) @ axes).std(0).sqrt()
    axes = axes / ((sample - mean) @ axes).std()
    return [((own.float() - mean) @ axes).half() for own in vectors]


@torch.no_grad()
def bert_vectors(batches):
    bert, pieces = transformers.AutoModel.from_pretrained(ENCODERS["zh"], num_hidden_layers=_LAYERS), Pieces()
    bert.to(DEVICE, torch.bfloat16 if HAS_BFLOAT16 else torch.float32).eval()
    given = (padded([pieces.of(words) for words in batch]) for batch in batches)
    return narrowed([layer_norm(bert(ids, ids > 0)[0], [bert.config.hidden_size]) for ids in given])


def optimisers_of(model, blocks, rate):
    matrices = [own for name, own in blocks.named_parameters() if name.endswith(".weight")]
    others = [own for own in model.parameters() if not any(own is matrix for matrix in matrices)]
    return [Muon(matrices, rate), torch.optim.AdamW(others, rate * 1.3, (0.9, 0.98), fused=True)]


def pretrain(texts, folder, steps):
    torch.manual_seed(1)
    student = SmallNetwork(vocabulary_of(texts), WIDTH).to(DEVICE)
    numbers = {entry: number for number, entry in enumerate(student.vocabulary)}

    def losses(seed):
        random.seed(seed)
        batches = by_length([[OPENING, *words_of(text)] for text in texts], len)
        entries = [
            padded([[1, *(numbers.get(entry_of(w), UNKNOWN) for w in words[1:])] for words in own]) for own in batches
        ]
        present = [padded([[True] * len(words) for words in own]) for own in batches]
        lessons = list(zip(entries, present, bert_vectors(batches), strict=True))
        while True:
            for ids, there, wanted in random.sample(lessons, len(lessons)):
                given, _ = student(
                    ids.masked_fill(torch.rand(ids.shape, device=DEVICE) < _SHARE_HIDDEN, UNKNOWN), there
                )
                yield mse_loss(given[there], wanted[there].float())

    fit(student, optimisers_of(student, student.blocks, 3e-3), losses, steps, folder / "pretrained.pt")
    return student
