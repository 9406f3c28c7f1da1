"""The `serve` command."""

import ipaddress
import logging
import os
import socket
from contextlib import suppress

import uvicorn

from ..runtime.errors import InputError, UsageError, cause
from ..runtime.output import PathLike
from .web.guard import Guard
from .web.routes import web_app
from .web.shelf import Shelf

MIN_TOKEN = 16
log = logging.getLogger(__name__)


def serve(
    *, library: PathLike, port: int = 8000, host: str = "127.0.0.1", token: str | None = None
) -> list[None]:
    """Serve the web page and the JSON API until interrupted. Port 0 takes any that is free.

    A `host` other than loopback needs a `token`, which may also be in SCENESEEK_TOKEN.
    """
    token = token or os.environ.get("SCENESEEK_TOKEN") or None
    if token and not (
        len(token) >= MIN_TOKEN
        and token.isascii()
        and token.replace("-", "").replace("_", "").isalnum()
    ):
        raise UsageError(f"The token needs {MIN_TOKEN} or more letters, digits, - or _.")
    if not 0 <= port < 2**16:
        raise UsageError("--port goes from 0 to 65535.")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not token and not ipaddress.ip_address(address[0]).is_loopback:
            raise UsageError(f"Others could reach {host}. Give --token, or set SCENESEEK_TOKEN.")
        shelf = Shelf(library)
        listener = socket.create_server(address, family=family)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or answers wait 40 ms
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot serve at {host} on port {port}: {cause(error)}.") from None
    with listener, shelf, suppress(KeyboardInterrupt):
        name, port = listener.getsockname()[:2]
        name = f"[{name}]" if ":" in name else name
        log.info("Serving at http://%s:%d/%s", name, port, "?token=YOUR_TOKEN" * bool(token))
        guarded = Guard(web_app(shelf), token, name)
        config = uvicorn.Config(guarded, log_level="warning", lifespan="off", ws="none")
        uvicorn.Server(config).run([listener])
    return []
