"""A clause's sentences as the tagger marks them, each read in the light of its lead-in and of the one before it."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from headworks.compliance.rules import Doubt
from headworks.compliance.standard.clauses import Clause
from headworks.compliance.standard.glossary import Glossary
from headworks.compliance.standard.grammar import parse
from headworks.compliance.standard.marks import Marking
from headworks.compliance.standard.passages import Passage, passages
from headworks.compliance.standard.sentence_checks import chosen, omissions, with_agreement
from headworks.compliance.standard.statements import POINTS_TO_THE_ITEMS, SentenceReader, Statement
from headworks.compliance.standard.tagger import Marker, tags_of
from headworks.compliance.standard.verbs import operator_in
from headworks.conditions.logic import AllOf, AnyOf, Comparison, Condition, Trait, joined, with_leaves

LONGEST_SENTENCE = 500


class Sentence(NamedTuple):
    passage: Passage
    marking: Marking
    statements: list[Statement]
    doubts: tuple[Doubt, ...]


class Sentences:
    """`items` has, for each lead-in, the sentences of its list."""

    def __init__(self, clause: Clause, glossary: Glossary, tagger: Marker) -> None:
        self._glossary, self._tagger = glossary, tagger
        self.by_passage: dict[Passage, Sentence] = {}
        self.items: dict[Passage | None, list[Sentence]] = defaultdict(list)
        earlier: Statement | None = None
        line = None
        for passage in passages(clause):
            earlier, line = earlier if passage.line is line else None, passage.line
            self.by_passage[passage] = own = self._mark(passage, earlier)
            self.items[passage.lead_in].append(own)
            earlier = own.statements[-1] if own.statements else earlier

    def lead_in(self, passage: Passage) -> Statement | None:
        """Return what a lead-in says of all its items."""
        lead = self.by_passage[passage.lead_in] if passage.lead_in else None
        if lead is None:
            return None
        pointing = [own for own in lead.statements if own.role == "lead"]
        if not pointing and POINTS_TO_THE_ITEMS.search(lead.passage.text) and not lead.marking.demands():
            return replace(self.lead_in(lead.passage) or Statement(), chance=0.0)
        if not pointing:
            return self.lead_in(lead.passage)
        own = pointing[-1]
        names_a_thing = not re.search("规定|要求|原则|条件|following$", own.value) or operator_in(own.verb) is not None
        own = replace(own, verb=own.verb if names_a_thing else "", chance=0.0 if lead.doubts else own.chance)
        # 下列情况 stands for the items themselves.
        return replace(
            own, when=with_leaves(own.when, lambda leaf: AllOf() if POINTS_TO_THE_ITEMS.search(leaf.name) else leaf)
        )

    def _mark(self, passage: Passage, earlier: Statement | None) -> Sentence:
        text, lead_in = passage.text, self.lead_in(passage)
        if len(text) > LONGEST_SENTENCE:
            return Sentence(passage, Marking("design"), [], ("unread",))
        reader = SentenceReader(text, self._glossary, lead_in, earlier)
        markings = self._tagger.markings(text, passage.lead_in.text if passage.lead_in else "")
        read = [(own, reader.statements(own)) for own in markings]
        marking = chosen(markings, lambda own: not any(omissions(text, own)) and parse(text, tags_of(own)) is not None)
        statements = with_agreement(next(own for other, own in read if other is marking), read)
        if lead_in:
            statements = [replace(own, chance=min(own.chance, lead_in.chance)) for own in statements]
        return Sentence(passage, marking, statements, tuple(dict.fromkeys(omissions(text, marking))))

    def with_its_cases(self, sentence: Sentence, statement: Statement) -> Statement:
        """在下列情况下应设置…: the items are the cases, of which any will do unless the lead-in asks for all."""
        items = self.items[sentence.passage]
        cases = [own for own in items if own.marking.sort == "case" and own.statements]

        def filled(leaf: Comparison | Trait) -> Condition:
            if not POINTS_TO_THE_ITEMS.search(leaf.name) or not cases or len(cases) < len(items):
                return leaf
            are_all_needed = re.search("同时|全部|各项|all of", sentence.passage.text)
            return joined(AllOf if are_all_needed else AnyOf, (own.statements[0].when for own in cases))

        when = with_leaves(statement.when, filled)
        chance = (
            min(statement.chance, *(own.statements[0].chance for own in cases), 1)
            if when != statement.when
            else statement.chance
        )
        return replace(statement, when=when, chance=chance)
