"""Listening, and only as widely as is safe."""

import ipaddress
import socket
import ssl
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from headworks.messages import HeadworksError, Language
from headworks.web.app import create_app
from headworks.workspace import Workspace

_SECONDS_TO_FINISH = 5


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Listening:
    """`names` are those that people reach it by. Only the `proxies` are believed when they say who is asking."""

    host: str
    port: int
    names: Sequence[str] = ()
    proxies: Sequence[str] = ()
    certificate: Path | None = None


def serve(store: Path, language: Language, listening: Listening, announce: Callable[[str], None]) -> None:
    """Until it is interrupted."""
    host, port, names, certificate = listening.host, listening.port, listening.names, listening.certificate
    outside = [own for own in (host, *names) if not is_loopback(own)]
    is_shared = bool(outside or listening.proxies)
    with Workspace(store) as workspace:
        if is_shared and not workspace.accounts().all():
            raise HeadworksError("error.needs_accounts", host=(*outside, *listening.proxies)[0])
    try:
        if certificate:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate)
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, ValueError, TypeError) as error:
        raise HeadworksError("error.cannot_listen", address=f"{host}:{port}", cause=error) from error
    # Or a small answer waits 40 ms for the client's acknowledgement. Connections inherit it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    known = [host, *names, socket.gethostname()] if outside else [host]
    config = uvicorn.Config(
        create_app(store, language, known, is_shared=is_shared),
        ssl_certfile=certificate,
        proxy_headers=bool(listening.proxies),
        forwarded_allow_ips=list(listening.proxies),
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    address, port = listener.getsockname()[:2]
    shown = (
        socket.gethostname() if ipaddress.ip_address(address).is_unspecified else f"[{host}]" if ":" in host else host
    )
    announce(f"{'https' if certificate else 'http'}://{shown}:{port}")
    uvicorn.Server(config).run([listener])
