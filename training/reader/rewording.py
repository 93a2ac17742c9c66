"""Other wordings of a text, which the pretrained BERT makes by filling gaps. They are for the teacher to label."""

import torch
import transformers

from headworks.reading.student import UNKNOWN
from training.reader.batches import in_half_precision

_SHARE_LEFT_AS_WRITTEN, _MOST_GAPS_A_CHARACTER, _SHARE_OF_GAPS_WIDENED = 0.25, 0.14, 0.6


class Rewording:
    """`entry_of` has, for each of BERT's pieces that is a Chinese character, the student's entry."""

    def __init__(self, pretrained, encoder, device):
        self._bert = transformers.BertForMaskedLM.from_pretrained(pretrained).to(device).eval()
        self._gap = encoder.tokenizer.mask_token_id
        words = encoder.tokenizer.convert_ids_to_tokens(range(len(encoder.tokenizer)))
        entries = [encoder.entries.get(word, UNKNOWN) if "一" <= word <= "鿿" else UNKNOWN for word in words]
        self.entry_of = torch.tensor(entries, device=device)

    def _gaps(self, ids):
        """Return where to put gaps of one or two characters. Each text has a rate of its own."""
        of_texts, of_gaps, of_widening = torch.rand(3, *ids.shape, device=ids.device)
        rates = (of_texts[:, :1] - _SHARE_LEFT_AS_WRITTEN) / (1 - _SHARE_LEFT_AS_WRITTEN) * _MOST_GAPS_A_CHARACTER
        begins = of_gaps < rates
        gaps = (begins | (begins.roll(1, 1) & (of_widening < _SHARE_OF_GAPS_WIDENED))) & (self.entry_of[ids] != UNKNOWN)
        gaps[:, :2] = False
        return gaps

    def _filled(self, ids, mask, gaps, barred=None):
        with in_half_precision(ids):
            scores = self._bert.cls(self._bert.bert(ids, mask).last_hidden_state[gaps]).float()
        scores.masked_fill_(self.entry_of == UNKNOWN, -torch.inf)
        if barred is not None:
            scores.scatter_(1, barred[gaps][:, None], -torch.inf)
        return ids.masked_scatter(gaps, scores.softmax(1).multinomial(1))

    @torch.no_grad()
    def __call__(self, batch):
        """Every other gap gets a character that it did not have, and the rest are then filled to suit."""
        written, mask, firsts = batch["ids"], batch["mask"], batch["firsts"]
        gaps = self._gaps(written)
        is_even = torch.arange(written.shape[1], device=written.device) % 2 == 0
        ids = self._filled(written.masked_fill(gaps, self._gap), mask, gaps & is_even, barred=written)
        ids = self._filled(ids, mask, gaps & ~is_even)
        entries = self.entry_of[ids.gather(1, firsts)].where(gaps.gather(1, firsts), batch["entries"])
        return batch | {"ids": ids, "entries": entries}
