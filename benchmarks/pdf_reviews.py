"""Whether a review gives the same verdicts when the standard and the report are PDFs, printed by two programs.

uv run python -m benchmarks.pdf_reviews CASES WORK [STANDARD]

Each folder of CASES has reports, and a standard.md; STANDARD stands in where it has none. WORK keeps the PDFs.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.printing import PROGRAMS, printed
from headworks.compliance.review import WORST_FIRST
from headworks.workspace import Workspace


def verdicts(standard, reports):
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "store")) as workspace:
        workspace.ingest(standard, "standard")
        found = {}
        for report in reports:
            for finding in workspace.review(report).findings:
                key = report.stem, finding.clause
                found[key] = min(found.get(key, finding.verdict), finding.verdict, key=WORST_FIRST.index)
        return found


def main(cases, work, other=None):
    totals = {program: [0, 0] for program in PROGRAMS}
    for case in sorted(Path(cases).iterdir()):
        files = [next(case.glob("standard.*"), None) or Path(other), *sorted(case.glob("report-*"))]
        true = verdicts(files[0], files[1:])
        for program, total in totals.items():
            standard, *reports = (printed(path, Path(work, program, case.name), program) for path in files)
            found = verdicts(standard, reports)
            differing = {
                key: (true.get(key), found.get(key)) for key in true | found if true.get(key) != found.get(key)
            }
            total[:] = total[0] + len(differing), total[1] + len(true)
            print(case.name, program, differing)
    for program, (differing, count) in totals.items():
        print(f"{program}: {differing} of {count} clause verdicts differ")


if __name__ == "__main__":
    main(*sys.argv[1:])
