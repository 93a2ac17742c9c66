"""The `headworks` command."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from headworks.cli.arguments import parse
from headworks.cli.context import Call, use_utf8, write
from headworks.messages import HeadworksError


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    options = parse(arguments)
    call = Call(options.store, options.lang, options.json, options)
    try:
        # Imported only now, so that a command loads no more than it needs.
        command = getattr(import_module(f"headworks.cli.{options.module}"), options.command)
        return int(command(call) or 0)
    except HeadworksError as error:
        if call.as_json:
            call.print_json({"error": error.message}, indent=None)
        write(call.say("cli.error", cause=error.message.text(call.language)), aside=True)
        return 2


def main() -> None:
    use_utf8()
    # The reader's matrices are small. More threads gain nothing, and stall it while other programs have the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Reading makes millions of small objects and few cycles; looking for those takes a fifth of the time.
    gc.set_threshold(200_000)
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        # The reader has had enough, as `head` has. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    # Python would search every object for cycles once more at exit.
    gc.freeze()
    sys.exit(status)
