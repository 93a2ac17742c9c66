"""`serve` and `accounts`."""

import getpass
import sys

from headworks.cli.context import Call, write
from headworks.messages import HeadworksError


def serve(call: Call) -> None:
    from headworks.web.server import Listening, is_loopback, serve

    options = call.options

    def announce(url: str) -> None:
        call.print_json({"url": url}, indent=None) if call.as_json else write(call.say("cli.serving", url=url))
        if not (options.certificate or is_loopback(options.host)):
            write(call.say("cli.unencrypted"), aside=True)
        sys.stdout.flush()

    listening = Listening(options.host, options.port, options.allow_host, options.proxy, options.certificate)
    serve(call.store, call.language, listening, announce)


def _password(call: Call) -> str:
    """From a script, it is the first line of standard input."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    first, second = (getpass.getpass(call.say(f"cli.{key}") + " ") for key in ("password", "password_again"))
    if first != second:
        raise HeadworksError("error.passwords_differ")
    return first


def accounts(call: Call) -> None:
    options = call.options
    with call.open(create=options.action in ("add", "token")) as workspace:
        own = workspace.accounts()
        if options.action == "token":
            token = own.token(options.name, options.role)
            call.print_json({"token": token}) if call.as_json else write(token)
            write(call.say("cli.token"), aside=True)
            return
        if options.action == "add":
            own.add(options.name, _password(call), options.role)
        elif options.action == "remove":
            own.remove(options.name)
        users = own.all()
    lines = "\n".join(f"{user.role}  {user.kind:8}  {user.name}" for user in users)
    call.print_json({"accounts": users}) if call.as_json else write(lines or call.say("correct.none"))
