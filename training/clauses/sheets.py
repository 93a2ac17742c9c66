"""Sheets of sentences to mark, and the keeping of their answers as offsets under a hash of each sentence.

python -m training.clauses.sheets write STANDARD SHEET
python -m training.clauses.sheets check SHEET ANSWERS...
python -m training.clauses.sheets keep SHEET ANSWERS... > LABELS
python -m training.clauses.sheets lint MARKED...
"""

import sys
from pathlib import Path

from headworks.compliance.standard.clauses import read_standard
from headworks.compliance.standard.passages import passages, tidy
from headworks.documents.reading import read_document
from headworks.documents.respelling import Respelt
from training.clauses.notation import as_offsets, key_of, parse, printed

LONGEST = 260


def standard_in(path):
    return read_standard(Respelt(read_document(path.name, path.read_bytes())).document)


def sheet_of(clauses):
    lines, count = [], 0
    for clause in clauses:
        lines.append(f"# {clause.number} {clause.heading[:20]}")
        for passage in (own for own in passages(clause) if len(own.text) <= LONGEST):
            count += 1
            lines.append(f"{count} {'  ' if passage.lead_in else ''}{printed(passage.text)}")
    return "\n".join(lines) + "\n"


def _numbered(path):
    lines = (line.partition(" ") for line in Path(path).read_text(encoding="utf-8").splitlines())
    return {int(number): rest.strip() for number, _, rest in lines if number.isdecimal()}


def answered(sheet, answers):
    """Return each sentence that was answered soundly with its marking, and what is wrong with the others."""
    sentences, given = _numbered(sheet), {n: line for path in answers for n, line in _numbered(path).items()}
    sound, faults = {}, []
    for number, sentence in sentences.items():
        try:
            text, marking = parse(given[number])
        except KeyError:
            faults.append(f"{number}: no answer")
        except ValueError as error:
            faults.append(f"{number}: {error}")
        else:
            if (marking.spans and tidy(text) != tidy(sentence)) or (marking.spans and len(text) != len(sentence)):
                faults.append(f"{number}: the sentence was changed; it is: {sentence}")
            else:
                sound[sentence] = marking
    return sound, faults


def lint(path):
    for number, line in enumerate(Path(path).read_text(encoding="utf-8").splitlines(), 1):
        try:
            if line.strip() and not line.startswith("#"):
                text, _ = parse(line)
                if len(tidy(text)) != len(text):
                    raise ValueError(f"write it as: {tidy(text)}")
        except ValueError as error:
            print(f"{path}:{number}: {error}")


def main(job, *paths):
    if job == "write":
        Path(paths[1]).write_text(sheet_of(standard_in(Path(paths[0])).clauses), encoding="utf-8")
    elif job == "lint":
        for path in paths:
            lint(path)
    else:
        sound, faults = answered(paths[0], paths[1:])
        if job == "keep":
            print("\n".join(f"{key_of(text)} {as_offsets(marking)}" for text, marking in sound.items()))
        else:
            print("\n".join([*faults[:60], f"{len(sound)} sound, {len(faults)} to mend"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
