"""A standard, read into the graph: its clauses, their rules, and each rule's triples."""

import re

from headworks.compliance.encoding import encoded, rule_key
from headworks.compliance.standard.clauses import Clause, Standard
from headworks.compliance.standard.reading import CitedRule, rules_by_clause
from headworks.compliance.triples import triples
from headworks.documents.captions import TABLE_LABEL
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity, content_id
from headworks.learning.tagging import Tagger
from headworks.messages import HeadworksError
from headworks.text import knowledge
from headworks.text.folding import fold, is_chinese, name_key

# Raise this whenever a change makes the same standard give other rules.
_REVISION = 2
# 第9.1.8条, "clause 4.2"
_CLAUSE_NUMBER = re.compile(r"(?:第|clause |section ) ?(\d+(?:\.\d+){1,3})")


def version() -> str:
    return f"standard-{_REVISION}+{knowledge.fingerprint('headworks.compliance')}"


def _add_rule(extraction: Extraction, clause: Entity, cited: CitedRule) -> None:
    data = encoded(cited.rule) | {"words": cited.sentence}
    name = cited.rule.sentence("zh" if is_chinese(cited.evidence.quote) else "en")
    key = rule_key(clause.id, cited.rule, cited.sentence)
    rule = extraction.entity("rule", name, cited.cell or cited.evidence, key, **data)
    extraction.fact(clause, "states", rule, cited.evidence)
    for head, relation, tail, comparison in triples(cited.rule):
        first, second = (extraction.entity(*end, cited.evidence) for end in (head, tail))
        extraction.fact(first, relation, second, cited.cell or cited.evidence, rule, comparison=comparison)


def _add_references(extraction: Extraction, standard: Standard, clause: Clause, clauses: dict[str, Entity]) -> None:
    for line in clause.lines:
        numbers = _CLAUSE_NUMBER.findall(fold(line.quote)) if "《" not in line.quote else []
        for label in TABLE_LABEL.findall(fold(line.quote)):
            if found := standard.table(label):
                numbers.append(found[0].number)
            else:
                extraction.notice("no_such_table", line.locator, label=label)
        for number in numbers:
            if number in clauses and number != clause.number:
                extraction.fact(clauses[clause.number], "refers_to", clauses[number], line)


def _tables_digest(standard: Standard, clause: Clause) -> str | None:
    """Return what changes whenever a table does that the clause has or refers to."""
    labels = (label for line in clause.lines for label in TABLE_LABEL.findall(fold(line.quote)))
    tables = [*clause.tables, *(found[1] for label in labels if (found := standard.table(label)))]
    return (
        content_id(*(name_key(cell.text) for table in tables for cell in table.cells if cell.text)) if tables else None
    )


def extract(standard: Standard, extraction: Extraction, tagger: Tagger) -> None:
    """Ids rest on the title and the clause's number, so that they outlive an edit to the file."""
    if not standard.clauses:
        raise HeadworksError("error.no_clauses")
    title = name_key(standard.title)
    whole = extraction.entity("standard", standard.title, standard.clauses[0].lines[0])
    clauses = {
        c.number: extraction.entity(
            "clause",
            c.number,
            c.lines[0],
            (title, c.number),
            text="\n".join(line.quote for line in c.lines),
            tables=_tables_digest(standard, c),
            has_a_gap=c.has_a_gap or None,
        )
        for c in standard.clauses
    }
    for clause, rules in rules_by_clause(standard, tagger):
        extraction.fact(whole, "has_clause", clauses[clause.number], clause.lines[0])
        _add_references(extraction, standard, clause, clauses)
        for cited in rules:
            _add_rule(extraction, clauses[clause.number], cited)
