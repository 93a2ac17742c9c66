"""The commands and their options. Each hands over to a function that imports only what it needs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from headworks.cli.context import LANGUAGE_SETTING, Context, show
from headworks.messages import HeadworksError, Language, say


def build(language: Language) -> typer.Typer:
    """The application, with its help in one language."""

    def about(topic: str) -> str:
        return say(f"help.{topic}", language)

    app = typer.Typer(help=about("main"), no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    json_option, output_option = Option("--json", help=about("json")), Option("--output", "-o", help=about("output"))
    limit_option = Option(min=1, help=about("limit"))

    @contextmanager
    def explained(call: typer.Context, as_json: bool) -> Iterator[Context]:
        """An error that the user can mend ends the command with its message and status 2."""
        context: Context = call.obj
        try:
            yield context
        except HeadworksError as error:
            if as_json:
                context.print_json({"error": error.message}, indent=None)
            show(context.say("cli.error", cause=error.message.text(context.language)), aside=True)
            raise typer.Exit(2) from error

    def print_version(asked: bool) -> None:
        if asked:
            from importlib.metadata import version

            print(version("headworks"))
            raise typer.Exit

    @app.callback()
    def start(
        call: typer.Context,
        store: Annotated[Path, Option(envvar="HEADWORKS_STORE", help=about("store"))] = Path("headworks.db"),
        lang: Annotated[Literal["zh", "en"], Option(envvar=LANGUAGE_SETTING, help=about("lang"))] = "zh",
        _: Annotated[bool, Option("--version", help=about("version"), callback=print_version, is_eager=True)] = False,
    ) -> None:
        call.obj = Context(store, lang)

    @app.command(help=about("demo"))
    def demo(
        call: typer.Context,
        note: Annotated[str | None, Argument(help=about("note"))] = None,
        output: Annotated[Path | None, output_option] = None,
        as_json: Annotated[bool, json_option] = False,
    ) -> None:
        from headworks.cli import planning

        with explained(call, as_json) as context:
            planning.demo(context, note, output, as_json)

    @app.command(help=about("ingest"))
    def ingest(
        call: typer.Context,
        paths: Annotated[list[Path], Argument(help=about("paths"), readable=False)],
        kind: Annotated[Literal["manual", "table"] | None, Option("--as", help=about("kind"))] = None,
        as_json: Annotated[bool, json_option] = False,
    ) -> None:
        from headworks.cli import documents

        with explained(call, as_json) as context:
            raise typer.Exit(documents.ingest(context, paths, kind, as_json))

    @app.command(help=about("plan"))
    def plan(
        call: typer.Context,
        note: Annotated[list[str] | None, Argument(help=about("note"))] = None,
        file: Annotated[Path | None, Option("--from", help=about("file"))] = None,
        office: Annotated[str | None, Option(help=about("office"))] = None,
        work: Annotated[str | None, Option(help=about("work"))] = None,
        event: Annotated[str | None, Option(help=about("event"))] = None,
        output: Annotated[Path | None, output_option] = None,
        as_json: Annotated[bool, json_option] = False,
    ) -> None:
        from headworks.cli import planning

        with explained(call, as_json) as context:
            settled = {"office": office, "work": work, "event": event}
            raise typer.Exit(planning.plan(context, " ".join(note) if note else None, file, settled, output, as_json))

    @app.command(help=about("status"))
    def status(
        call: typer.Context,
        notices: Annotated[bool, Option("--notices", help=about("notices"))] = False,
        as_json: Annotated[bool, json_option] = False,
    ) -> None:
        from headworks.cli import documents

        with explained(call, as_json) as context:
            documents.status(context, notices, as_json)

    @app.command(help=about("search"))
    def search(
        call: typer.Context,
        text: Annotated[list[str], Argument(help=about("text"))],
        limit: Annotated[int, limit_option] = 30,
        as_json: Annotated[bool, json_option] = False,
    ) -> None:
        from headworks.cli import browsing

        with explained(call, as_json) as context:
            browsing.search(context, " ".join(text), limit, as_json)

    @app.command("show", help=about("show"))
    def show_entity(
        call: typer.Context,
        entity: Annotated[str, Argument(help=about("entity"))],
        limit: Annotated[int, limit_option] = 60,
        as_json: Annotated[bool, json_option] = False,
    ) -> None:
        from headworks.cli import browsing

        with explained(call, as_json) as context:
            browsing.details(context, entity, limit, as_json)

    @app.command(help=about("remove"))
    def remove(
        call: typer.Context,
        document: Annotated[str, Argument(help=about("document"))],
        as_json: Annotated[bool, json_option] = False,
    ) -> None:
        from headworks.cli import documents

        with explained(call, as_json) as context:
            documents.remove(context, document, as_json)

    @app.command(help=about("reread"))
    def reread(call: typer.Context, as_json: Annotated[bool, json_option] = False) -> None:
        from headworks.cli import documents

        with explained(call, as_json) as context:
            raise typer.Exit(documents.reread(context, as_json))

    @app.command(help=about("export"))
    def export(
        call: typer.Context,
        _: Annotated[Literal["jsonl"], Option("--format", help=about("format"))] = "jsonl",
        as_json: Annotated[bool, json_option] = False,
    ) -> None:
        from headworks.cli import browsing

        with explained(call, as_json) as context:
            browsing.export(context)

    return app
