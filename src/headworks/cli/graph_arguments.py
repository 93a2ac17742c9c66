"""The commands that mend the graph, and those that take it elsewhere."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

Command = Callable[[str, str], ArgumentParser]
Actions = Callable[..., list[ArgumentParser]]
About = Callable[[str], str]


def _parameter(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name.isidentifier() and equals):
        raise ArgumentTypeError(f"{text!r} is not NAME=TEXT")
    return name, value


def curating_commands(command: Command, actions: Actions, about: About) -> ArgumentParser:
    """Returns the one whose listing has a limit."""
    fuse = command("fuse", "curating")
    fuse.add_argument("--kind", metavar="KIND", help=about("fuse_kind"))
    accept, reject, undo, _ = actions(fuse, "fuse", "accept", "reject", "undo", "list", required=False)
    for pair in (accept, reject, undo):
        for name in ("first", "second"):
            pair.add_argument(name, metavar="ENTITY", help=about("entity"))
    accept.add_argument("--name", default="", metavar="ENTITY", help=about("merged_name"))
    add, change, refuse, forget, _ = actions(
        command("correct", "curating"), "correct", "add", "change", "reject", "undo", "list"
    )
    for name in ("subject", "relation", "object"):
        add.add_argument(name, metavar=name.upper(), help=about(name))
    add.add_argument("--within", metavar="ENTITY", help=about("within"))
    for one in (change, refuse):
        one.add_argument("fact", metavar="FACT", help=about("fact"))
    change.add_argument("to", metavar="NAME", help=about("object"))
    forget.add_argument("correction", metavar="CORRECTION", help=about("correction"))
    for undoing in (undo, forget):
        undoing.add_argument("--by", metavar="NAME", help=about("by"))
    for deciding in (accept, reject, add, change, refuse):
        deciding.add_argument("--by", metavar="NAME", help=about("by"))
        deciding.add_argument(
            "--reason", metavar="TEXT", required=deciding not in (accept, reject), help=about("reason")
        )
    return fuse


def edition_commands(command: Command, actions: Actions, about: About) -> ArgumentParser:
    """Returns the one whose listing has a limit."""
    use, separate, _ = actions(command("editions", "editions"), "editions", "use", "separate", "list", required=False)
    for choosing in (use, separate):
        choosing.add_argument("document", type=Path, metavar="DOCUMENT", help=about("document"))
        choosing.add_argument("--by", metavar="NAME", help=about("by"))
        choosing.add_argument("--reason", metavar="TEXT", help=about("reason"))
    use.add_argument("--over", dest="other", type=Path, metavar="DOCUMENT", help=about("other_edition"))
    separate.add_argument("other", nargs="?", type=Path, metavar="OTHER", help=about("other_edition"))
    return command("history", "editions")


def exchanging_commands(command: Command, actions: Actions, about: About) -> ArgumentParser:
    """Returns the one whose listing has a limit."""
    export, cypher = command("export", "exchanging"), command("cypher", "exchanging")
    export.add_argument("--format", choices=("jsonl", "csv", "graphml", "ttl"), help=about("format"))
    export.add_argument("-o", "--output", type=Path, metavar="PATH", help=about("exported"))
    (push,) = actions(command("neo4j", "exchanging"), "neo4j", "push")
    push.add_argument("--replace", action="store_true", help=about("replace"))
    cypher.add_argument("query", metavar="QUERY", help=about("query"))
    cypher.add_argument(
        "--param", type=_parameter, action="append", default=[], metavar="NAME=TEXT", help=about("param")
    )
    cypher.add_argument("--embedded", action="store_true", help=about("embedded"))
    for name in ("backup", "restore"):
        command(name, "exchanging").add_argument("file", type=Path, metavar="FILE", help=about("backup_file"))
    return cypher
