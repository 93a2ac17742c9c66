"""A standard, read into the graph: its clauses and their rules."""

import re

from headworks.compliance.encoding import encoded, rule_key
from headworks.compliance.figures import numbers_in
from headworks.compliance.standard import network
from headworks.compliance.standard.cited import CitedRule
from headworks.compliance.standard.clauses import TABLE_NAME, Clause, Standard, table_numbers
from headworks.compliance.standard.reading import ReadClause, rules_by_clause
from headworks.compliance.standard.tagger import Marker
from headworks.graph.extraction import Extraction
from headworks.graph.model import Entity, content_id
from headworks.messages import HeadworksError
from headworks.text import knowledge
from headworks.text.folding import fold, is_chinese, name_key

# Raise this whenever a change makes the same standard give other rules.
_REVISION = 3
# 第9.1.8条, "clause 4.2"
_CLAUSE_NUMBER = re.compile(r"(?:第|clause |section |本规范|本标准) ?(\d+(?:\.\d+){1,3})")


def version() -> str:
    return f"standard-{_REVISION}.{network.version()}+{knowledge.fingerprint('headworks.compliance')}"


def _add_rule(extraction: Extraction, clause: Entity, cited: CitedRule) -> None:
    data = encoded(cited.rule) | {"words": cited.sentence, "doubts": cited.doubts}
    name = cited.rule.sentence("zh" if is_chinese(cited.evidence.quote) else "en")
    key = rule_key(clause.id, cited.rule, cited.sentence)
    rule = extraction.entity("rule", name, cited.cell or cited.evidence, key, **data)
    extraction.fact(clause, "states", rule, cited.evidence)


def _cited_clauses(text: str) -> list[str]:
    return _CLAUSE_NUMBER.findall(fold(text)) if "《" not in text else []


def _add_references(extraction: Extraction, standard: Standard, clause: Clause, clauses: dict[str, Entity]) -> None:
    for line in clause.lines:
        numbers = _cited_clauses(line.quote)
        for name in TABLE_NAME.finditer(fold(line.quote)):
            if found := standard.tables(table_numbers(name[0])[0]):
                numbers.append(found[0][0].number)
            else:
                extraction.notice("no_such_table", line.locator, label=name[0])
        for number in numbers:
            if number in clauses and number != clause.number:
                extraction.fact(clauses[clause.number], "refers_to", clauses[number], line)


def _tables_digest(standard: Standard, clause: Clause) -> str | None:
    """Return what changes whenever a table does that the clause has or refers to."""
    cells = [name_key(cell.text) for table in standard.tables_of(clause) for cell in table.cells if cell.text]
    return content_id(*cells) if cells else None


def _numbers(standard: Standard, clause: Clause) -> str:
    """Return the numbers of a clause, of the clauses that it cites, and of their tables."""
    cited = {number for line in clause.lines for number in _cited_clauses(line.quote)}
    clauses = [clause, *filter(None, map(standard.clause, cited))]
    cells = (cell.text for own in clauses for table in (*standard.tables_of(own), *own.legends) for cell in table.cells)
    return " ".join(sorted(numbers_in({*cells, *clause.keys, *(line.quote for own in clauses for line in own.lines)})))


def _add_clause(extraction: Extraction, standard: Standard, read: ReadClause) -> Entity:
    clause = read.clause
    is_numeric = any(own.rule.limits or {"number", "cell"} & set(own.doubts) for own in read.rules)
    return extraction.entity(
        "clause",
        clause.number,
        clause.lines[0],
        (name_key(standard.title), clause.number),
        text="\n".join(line.quote for line in clause.lines),
        tables=_tables_digest(standard, clause),
        has_a_gap=clause.has_a_gap or None,
        sort=read.sort,
        headings="\n".join(standard.headings_of(clause)) or None,
        is_numeric=is_numeric or None,
        numbers=_numbers(standard, clause),
    )


def extract(standard: Standard, extraction: Extraction, tagger: Marker) -> None:
    """Ids rest on the title and the clause's number, so that they outlive an edit to the file."""
    if not standard.clauses:
        raise HeadworksError("error.no_clauses")
    whole = extraction.entity("standard", standard.title, standard.clauses[0].lines[0], number=standard.number)
    read = list(rules_by_clause(standard, tagger))
    clauses = {own.clause.number: _add_clause(extraction, standard, own) for own in read}
    for clause, rules, _ in read:
        extraction.fact(whole, "has_clause", clauses[clause.number], clause.lines[0])
        _add_references(extraction, standard, clause, clauses)
        for cited in rules:
            _add_rule(extraction, clauses[clause.number], cited)
