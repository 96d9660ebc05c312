"""Binding a socket and running an application on it."""

import logging
import re
import socket
import sys
from collections.abc import Callable
from ipaddress import ip_address

import uvicorn
from fastapi import FastAPI

from ufer.runtime.errors import InputError
from ufer.runtime.progress import show_progress

_SHUTDOWN_TIMEOUT = 3  # seconds; a half-sent request would otherwise block SIGTERM forever


def run_server(load_app: Callable[[bool], FastAPI], host: str, port: int) -> None:
    """Serve until the process is stopped. `load_app` is told whether `host` is on loopback."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()  # fail before the models load
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port} ({error.strerror})") from error
    app = load_app(ip_address(address[0]).is_loopback)
    show_progress(False)
    for handler in logging.getLogger("ufer").handlers:
        handler.addFilter(redact_log_arguments)
    listener = socket.create_server(address, family=family)
    url_host = f"[{host}]" if ":" in host else host
    url = f"http://{url_host}:{listener.getsockname()[1]}"
    print(f"Listening on {url}", file=sys.stderr, flush=True)
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT
    )
    uvicorn.Server(config).run([listener])


def redact_log_arguments(record: logging.LogRecord) -> bool:
    """Remove the arguments of `record`, which quote the user's text."""
    record.msg, record.args = re.sub(r"%[.\d]*[rsd]", "…", str(record.msg)), ()
    return True
