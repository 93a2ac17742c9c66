"""On the real standard and the acceptance cases, where they are at hand."""

from benchmarks.review_accuracy import figures, verdicts
from headworks.documents.respelling import plain_text


def test_the_open_cases_are_judged_rightly_with_no_false_pass(shared):
    found = figures([pair for case in sorted((shared / "cases/review").glob("*/")) for pair in verdicts(case)])
    assert (found["false passes"], found["right"] >= 0.65, found["no false alarm"] >= 0.97) == (0, True, True)


def test_a_real_chapter_keeps_every_clause_and_each_quote_is_its_own_text(shared, workspace):
    workspace.ingest(shared / "data/standards/JTG-3362-chapter-9.html")
    clauses = workspace.rules().clauses
    last = {"9.1": 13, "9.2": 9, "9.3": 17, "9.4": 27, "9.5": 13, "9.6": 10, "9.7": 7, "9.8": 3}
    numbers = [f"{section}.{n}" for section, count in last.items() for n in range(1, count + 1)]
    assert [clause.number for clause in clauses] == numbers
    assert all(plain_text(entry.source.quote).text in clause.text for clause in clauses for entry in clause.rules)
