"""The commands and their options, with help in either language."""

import os
import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from headworks import __version__
from headworks.cli.graph_arguments import (
    About,
    Actions,
    Command,
    curating_commands,
    edition_commands,
    exchanging_commands,
)
from headworks.messages import Language, say
from headworks.text.folding import mended

_LANGUAGES = ("zh", "en")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not 1, 2, 3, …")
    return int(text)


def _rate(text: str) -> float:
    if not 0 <= float(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not between 0 and 1")
    return float(text)


def _bridge_commands(command: Command, actions: Actions, about: About) -> tuple[ArgumentParser, ...]:
    """Returns those that make a report."""
    listing, show, recommend, adopt = actions(
        command("schemes", "bridges"), "schemes", "list", "show", "recommend", "adopt"
    )
    for one in (show, adopt):
        one.add_argument("scheme", metavar="SCHEME", help=about("scheme"))
    listing.set_defaults(scheme=None)
    recommend.add_argument("project", type=Path, metavar="PROJECT", help=about("project"))
    adopt.add_argument("-o", "--output", type=Path, metavar="FILE", required=True, help=about("adopted"))
    carbon = command("carbon", "bridges")
    carbon.add_argument("quantities", type=Path, metavar="QUANTITIES", help=about("quantities"))
    carbon.add_argument("--column", metavar="NAME", help=about("column"))
    carbon.add_argument("--sheet", action="append", default=[], metavar="NAME", help=about("sheet"))
    for counting in (listing, show, recommend, carbon):
        counting.add_argument("--factors", type=Path, metavar="FILE", help=about("factors"))
        counting.add_argument("--region", metavar="NAME", help=about("region"))
        counting.add_argument("--year", type=_positive, metavar="YEAR", help=about("year"))
    return listing, show, recommend, carbon


def _whole(text: str) -> int:
    return 0 if text == "0" else _positive(text)


def _folds(text: str) -> int:
    if _positive(text) < 2:
        raise ArgumentTypeError(f"{text!r} is not 2, 3, 4, …")
    return int(text)


def _settings(train: ArgumentParser, about: About) -> None:
    """Any that takes a value can be swept."""
    kinds: dict[str, tuple[Callable[[str], object], str]] = {"encoder": (str, "NAME"), "masking": (_whole, "EPOCHS")}
    kinds |= dict.fromkeys(("layers", "epochs", "patience", "batch-size", "dimension"), (_positive, "N"))
    kinds |= {"encoder-rate": (_rate, "RATE"), "swap": (_rate, "SHARE"), "dropout": (_rate, "SHARE")}
    choices = {"lstm": ("both", "forward", "none"), "loss": ("crf", "bcrf", "softmax"), "relations": ("icnn", "cnn")}
    for name, (kind, metavar) in kinds.items():
        train.add_argument(f"--{name}", type=kind, metavar=metavar, help=about(name))
    for name, own in choices.items():
        train.add_argument(f"--{name}", choices=own, help=about(name))

    def sweep(text: str) -> tuple[str, list[object]]:
        name, _, given = text.partition("=")
        values = [value.strip() for value in re.split("[,，]", given)]
        if not all(values) or not (name in kinds or set(values) <= set(choices.get(name, ()))):
            raise ArgumentTypeError(f"{text!r} is not SETTING=VALUE,VALUE for one of {', '.join((*kinds, *choices))}")
        return name.replace("-", "_"), [kinds[name][0](value) if name in kinds else value for value in values]

    train.add_argument("--sweep", type=sweep, action="append", default=[], metavar="NAME=A,B", help=about("sweep"))
    train.add_argument("--folds", type=_folds, metavar="K", help=about("folds"))
    for name in ("bert", "interaction"):
        train.add_argument(f"--no-{name}", dest=name, action="store_false", help=about(f"no-{name}"))
    for name in ("frozen", "concatenate"):
        train.add_argument(f"--{name}", action="store_true", help=about(name))


def _teaching_commands(command: Command, about: About) -> ArgumentParser:
    """Returns the one that makes a report."""
    label, train, evaluate = (command(name, "teaching") for name in ("label", "train", "evaluate"))
    for teaching in (label, train, evaluate):
        tasks = "patrol", "clauses", "schemes", "scheme-relations", "plan-relations"
        teaching.add_argument("task", choices=(*tasks, "reports") if teaching is label else tasks, help=about("task"))
    for seeded in (label, train):
        seeded.add_argument("--seed", type=_positive, default=1, metavar="N", help=about("seed"))
    label.add_argument("-o", "--output", type=Path, metavar="FILE", required=True, help=about("labelled"))
    train.add_argument("--corpus", type=Path, action="append", default=[], metavar="FILE", help=about("corpus"))
    train.add_argument("--test", type=Path, metavar="FILE", help=about("test"))
    train.add_argument("--folder", type=Path, metavar="DIR", help=about("folder"))
    train.add_argument("--forget", action="store_true", help=about("forget"))
    _settings(train, about)
    evaluate.add_argument("corpus", type=Path, metavar="CORPUS", help=about("corpus"))
    evaluate.add_argument("--model", type=Path, metavar="FILE", help=about("model"))
    return evaluate


def _port(text: str) -> int:
    if _whole(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a port")
    return int(text)


def _network(text: str) -> str:
    from ipaddress import ip_network

    try:
        return str(ip_network(text, strict=False))
    except ValueError as error:
        raise ArgumentTypeError(f"{text!r} is not an address such as 10.0.0.2 or 10.0.0.0/24") from error


def _serving_commands(command: Command, actions: Actions, about: About) -> None:
    serve = command("serve", "serving")
    serve.add_argument("--host", default="127.0.0.1", help=about("host"))
    serve.add_argument("--port", type=_port, default=8000, help=about("port"))
    serve.add_argument("--allow-host", action="append", default=[], metavar="NAME", help=about("allow_host"))
    serve.add_argument("--certificate", type=Path, metavar="FILE", help=about("certificate"))
    serve.add_argument("--proxy", type=_network, action="append", default=[], metavar="ADDRESS", help=about("proxy"))
    add, token, remove, _ = actions(command("accounts", "serving"), "accounts", "add", "token", "remove", "list")
    for named in (add, token, remove):
        named.add_argument("name", metavar="NAME", help=about("account"))
    for new in (add, token):
        new.add_argument("--role", choices=("reader", "editor"), help=about("role"))


def parser(language: Language) -> ArgumentParser:
    def about(topic: str) -> str:
        return say(f"help.{topic}", language)

    # These may stand before the command or after it.
    anywhere = ArgumentParser(add_help=False, argument_default=SUPPRESS)
    anywhere.add_argument("--store", type=Path, metavar="PATH", help=about("store"))
    anywhere.add_argument("--lang", choices=_LANGUAGES, help=about("lang"))
    anywhere.add_argument("--json", action="store_true", help=about("json"))
    top = ArgumentParser("headworks", description=about("main"), parents=[anywhere], allow_abbrev=False)
    top.add_argument("--version", action="version", version=__version__, help=about("version"))
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, module: str) -> ArgumentParser:
        added = commands.add_parser(
            name, help=about(name), description=about(name), parents=[anywhere], allow_abbrev=False
        )
        added.set_defaults(module=module)
        return added

    def actions(parent: ArgumentParser, topic: str, *names: str, required: bool = True) -> list[ArgumentParser]:
        choices = parent.add_subparsers(dest="action", metavar="ACTION", required=required)
        texts = {name: about(f"{topic}_{name}") for name in names}
        return [
            choices.add_parser(n, help=t, description=t, parents=[anywhere], allow_abbrev=False)
            for n, t in texts.items()
        ]

    demo, ingest, plan = command("demo", "demo"), command("ingest", "documents"), command("plan", "planning")
    ingest.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=about("paths"))
    ingest.add_argument(
        "--as",
        dest="kind",
        choices=("manual", "table", "response-plan", "standard", "scheme", "triples"),
        help=about("kind"),
    )
    ingest.add_argument("--by", metavar="NAME", help=about("uploader"))
    for planning in (demo, plan):
        planning.add_argument("note", nargs="*", metavar="NOTE", help=about("note"))
        for settled in ("office", "work", "event"):
            planning.add_argument(f"--{settled}", metavar="NAME", help=about(settled))
    respond = command("respond", "responding")
    respond.add_argument("incident", nargs="*", metavar="TEXT", help=about("incident"))
    respond.add_argument("--place", metavar="NAME", help=about("place"))
    respond.add_argument("--event", metavar="NAME", help=about("patrol_event"))
    for batched in (plan, respond):
        batched.add_argument("--from", dest="file", type=Path, metavar="FILE", help=about("file"))
    demo.add_argument("--only", choices=("plan", "respond", "review", "schemes"), help=about("only"))
    rules, review = command("rules", "reviewing"), command("review", "reviewing")
    review.add_argument("report", type=Path, nargs="+", metavar="REPORT", help=about("report"))
    for reviewing in (rules, review):
        reviewing.add_argument("--standard", action="append", default=[], metavar="NAME", help=about("standard"))
    rules.add_argument("--correct", type=Path, metavar="FILE", help=about("rule_corrections"))
    for option in ("confirm", "unconfirm"):
        rules.add_argument(f"--{option}", nargs="+", default=[], metavar="CLAUSE", help=about(option))
    for option in ("export", "import"):
        rules.add_argument(f"--{option}-pack", type=Path, metavar="FILE", help=about(f"{option}_pack"))
    rules.add_argument("--remove-pack", metavar="NAME", help=about("remove_pack"))
    review.add_argument("--all-clauses", action="store_true", help=about("all_clauses"))
    review.add_argument("--conditions", type=Path, metavar="FILE", help=about("conditions"))
    for reporting in (
        demo,
        plan,
        respond,
        rules,
        review,
        *_bridge_commands(command, actions, about),
        _teaching_commands(command, about),
    ):
        reporting.add_argument("-o", "--output", type=Path, metavar="FILE", help=about("output"))
    command("status", "documents").add_argument("--notices", action="store_true", help=about("notices"))
    search, show = command("search", "browsing"), command("show", "browsing")
    search.add_argument("text", nargs="+", metavar="TEXT", help=about("text"))
    show.add_argument("entity", metavar="ENTITY", help=about("entity"))
    for browsing in (
        search,
        show,
        *(own(command, actions, about) for own in (curating_commands, edition_commands, exchanging_commands)),
    ):
        browsing.add_argument("--limit", type=_positive, default=50, metavar="N", help=about("limit"))
    command("remove", "documents").add_argument("document", type=Path, metavar="DOCUMENT", help=about("document"))
    command("reread", "documents")
    _serving_commands(command, actions, about)
    return top


def _as_text(value: object) -> object:
    """A path keeps the bytes that it was given in."""
    if isinstance(value, list | tuple):
        return type(value)(map(_as_text, value))
    return mended(value) if isinstance(value, str) else value


def parse(arguments: Sequence[str]) -> Namespace:
    early = ArgumentParser("headworks", add_help=False, allow_abbrev=False)
    early.add_argument("--lang", default=os.environ.get("HEADWORKS_LANG"))
    language: Language = "en" if early.parse_known_args(arguments)[0].lang == "en" else "zh"
    store = Path(os.environ.get("HEADWORKS_STORE") or "headworks.db")
    options = parser(language).parse_args(arguments or ["--help"], Namespace(store=store, lang=language, json=False))
    return Namespace(**{name: _as_text(value) for name, value in vars(options).items()})
