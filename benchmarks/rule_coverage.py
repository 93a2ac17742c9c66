"""The share of a standard's numeric limits that become rules, and a sample of them to read.

uv run python -m benchmarks.rule_coverage STANDARD [SEED]
"""

import random
import re
import sys
from pathlib import Path

from headworks.compliance.standard.clauses import read_standard
from headworks.compliance.standard.reading import rules_by_clause
from headworks.compliance.standard.statements import sentences
from headworks.compliance.standard.tagger import PatternTagger
from headworks.documents.reading import read_document

# A word of obligation and a comparison, then a number or a table before the next comma. Apart from the product's own.
STATES_A_LIMIT = re.compile(
    r"(?:不[应宜得]?[大小多少低高]于|不[应宜得]超过|[应宜](?:为|取|在|大于|小于|采用(?=\d)|符合(?=表)))(?![^,;]*第\d)[^,;]*?(?:\d|[一两三四五六][根层倍半片个])"
)
SAMPLE = 40


def main(path, seed=None):
    standard, found = read_standard(read_document(Path(path).name, Path(path).read_bytes())), []
    for clause, rules in rules_by_clause(standard, PatternTagger()):
        for sentence in (s for line in clause.lines for s in sentences(line.quote) if STATES_A_LIMIT.search(s)):
            found.append((clause.number, sentence, [c.rule for c in rules if c.sentence == sentence and c.rule.limits]))
    made = [entry for entry in found if entry[2]]
    for number, sentence, rules in sorted(random.Random(seed).sample(made, SAMPLE)) if seed else ():
        print(number, sentence, *(f"\n    {rule.sentence('zh')}" for rule in rules[:6]))
    print(f"{len(made)} of {len(found)} sentences that state a numeric limit give a rule: {len(made) / len(found):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
