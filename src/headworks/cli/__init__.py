"""The `headworks` command."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from headworks.cli.arguments import parse
from headworks.cli.context import Call, write
from headworks.cli.streams import set_encodings
from headworks.messages import HeadworksError, Message


def _drop_standard_output() -> None:
    """Python would complain again of what it still holds for it, when it flushes at exit."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _refuse(call: Call, cause: Message) -> int:
    try:
        if call.as_json:
            call.print_json({"error": cause}, indent=None)
        sys.stdout.flush()
    except OSError:
        _drop_standard_output()
    with suppress(OSError):
        write(call.say("cli.error", cause=cause.text(call.language)), aside=True)
    return 2


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    options = parse(arguments)
    call = Call(options.store, options.lang, options.json, options)
    try:
        # Imported only now, so that a command loads no more than it needs.
        command = getattr(import_module(f"headworks.cli.{options.module}"), options.command)
        status = int(command(call) or 0)
        sys.stdout.flush()
    except HeadworksError as error:
        return _refuse(call, error.message)
    except BrokenPipeError:
        # The reader has had enough, as `head` has.
        _drop_standard_output()
        return 0
    except OSError as error:
        # Every file that a command opens has a message of its own, so this is nearly always a standard stream.
        return _refuse(call, Message.of("error.system" if error.filename else "error.output", cause=error))
    return status


def main() -> None:
    set_encodings()
    # The reader's matrices are small. More threads gain nothing, and stall it while other programs have the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Reading makes millions of small objects and few cycles; looking for those takes a fifth of the time.
    gc.set_threshold(200_000)
    try:
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    # Python would search every object for cycles once more at exit.
    gc.freeze()
    sys.exit(status)
