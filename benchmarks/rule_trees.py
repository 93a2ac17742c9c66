"""How often the grammar builds the right tree from people's labels of 611 fire-code clauses (Zhou and co-authors).

    uv run python -m benchmarks.rule_trees CORPUS [-v]

The corpus's log has its authors' tree for each clause, and their judgement of it. Ours agrees with theirs if it has
the same objects and the same checks: each with its whole path of properties, its comparison, its values, what they
are of, and whether it is a condition. Order and the way that objects nest are not compared.

Where the authors call their own tree wrong, or ours differs, a model read the clause and our tree. It is right if every
requirement stands on the property that the sentence gives it. rule_trees.json has a digest of each such tree, so
that the judgement lapses if the tree changes.
"""

import hashlib
import json
import re
import sys
from pathlib import Path

from headworks.compliance.standard.grammar import parse
from headworks.learning.tagging import Tag
from headworks.reading.comparisons import BEFORE, operator_of

LABELLED = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*?)/(sobj|obj|prop|cmp|Rprop|ARprop|Robj)\]")
LINE = re.compile(r"\|([-+]+)(\??)\[(.*?)\](?: ([^\[]+) \[(.*?)\](?:-\[(.*)\])?)?")


def untagged(labelled):
    text, tags, at = "", [], 0
    for match in LABELLED.finditer(labelled):
        text += labelled[at : match.start()]
        tags.append(Tag(len(text), len(text) + len(match[1]), match[2]))
        text, at = text + match[1], match.end()
    return text + labelled[at:], tags


def words(text):
    return frozenset(re.split(r"\||, |\]-\[", re.sub(r"&\d", "", text))) - {""}


def distinct(objects):
    """Without those that only repeat the end of another."""
    return frozenset(word for word in objects if not any(other != word and other.endswith(word) for other in objects))


def sign(comparison):
    """Inequalities are compared exactly; other verbs only as affirming or denying."""
    bare = re.sub("[应宜得要]", "", comparison)
    bare = bare + "于" if bare[-1:] in ("低", "小") else bare
    if (found := BEFORE.search(bare)) and found[0] not in ("至少", "达到"):
        return operator_of(found)
    return "no" if re.search("no|≠|[不无非禁]|避免", bare) else "is"


def their_tree(lines):
    path, checks = [], set()
    for line in lines[1:]:
        depth, is_condition, prop, comparison, value, of = LINE.fullmatch(line).groups()
        path[len(depth) - 1 :] = [words(prop) - {"Type", "Props"}]
        if comparison:
            checks.add((tuple(filter(None, path)), sign(comparison), words(value), words(of or ""), bool(is_condition)))
    return distinct(words(lines[0][1:-1])), checks


def our_tree(tree):
    checks = {
        (tuple(map(frozenset, c.path)), sign(c.comparison), frozenset(c.values), frozenset(c.of), c.is_condition)
        for c in tree.checks
    }
    return distinct({word for group in tree.objects for word in group}), checks


def judged(corpus):
    """For each clause: its number, its labelled text, whether the authors' tree is right, theirs and ours."""
    for block in Path(corpus, "rule-trees.log").read_text(encoding="utf-8-sig").split("-" * 90)[1:]:
        if labelled := re.search(r"Label:\t(.*)", block):
            lines = re.findall(r"^\t\t(.*)", block, re.MULTILINE)
            tree = parse(*untagged(labelled[1]))
            number, is_right = int(re.search(r"\[(\d+)\]", block)[1]), "##correct" in block
            yield number, labelled[1], is_right, their_tree(lines), tree and our_tree(tree)


def digest(tree):
    checks = sorted(repr([[sorted(step) for step in c[0]], c[1], sorted(c[2]), sorted(c[3]), c[4]]) for c in tree[1])
    return hashlib.sha256(repr([sorted(tree[0]), checks]).encode()).hexdigest()[:12]


def main(corpus, verbose=""):
    clauses = list(judged(corpus))
    for number, labelled, is_right, theirs, ours in clauses if verbose else ():
        if is_right and theirs != ours:
            print(number, labelled)
            for name, one, other in (("theirs", theirs, ours), ("ours", ours, theirs)) if ours else ():
                shown = [
                    f"{'?' * c[4]}{'/'.join('|'.join(p) for p in c[0])} {c[1]} {'|'.join(c[2] | c[3])}"
                    for c in one[1] - other[1]
                ]
                print("   ", name, *(one[0] - other[0]), *shown, sep="  ")
    agreed = sum(is_right and theirs == ours for _, _, is_right, theirs, ours in clauses)
    print(f"{agreed} of {len(clauses)} agree with a tree that the authors call right: {agreed / len(clauses):.3f}")
    read = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
    others = [
        (number, ours) for number, _, is_right, theirs, ours in clauses if ours and not (is_right and theirs == ours)
    ]
    more = sum(read.get(str(number)) == digest(ours) for number, ours in others)
    print(f"{more} more were judged right by reading: {(agreed + more) / len(clauses):.3f} in all")


if __name__ == "__main__":
    main(*sys.argv[1:])
