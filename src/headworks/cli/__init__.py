"""The `headworks` command."""

import os
import sys

from headworks.cli import context


def main() -> None:
    # numpy's thread pool takes longer to start than any sum here takes to do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from headworks.cli.app import build

    context.use_utf8()
    build(context.language_of(sys.argv[1:]))()
