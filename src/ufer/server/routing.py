"""What both servers share: request guards, error responses, parameters and static files."""

import asyncio
import json
import logging
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

import ufer
from ufer.documents.output import OutputChangedError
from ufer.runtime.errors import InputError, UferError
from ufer.server import messages
from ufer.server.scheduler import QueueFullError

log = logging.getLogger(__name__)

_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

type Handler = Callable[[Any], Coroutine[Any, Any, Any]]
type NextMiddleware = Callable[[Request], Awaitable[Response]]


def create_base_app(is_loopback: bool) -> FastAPI:
    """Return an application that serves the editor's files and maps errors to responses.

    With `is_loopback`, a foreign Host header is refused, which prevents DNS rebinding.
    """
    app = FastAPI(title="ufer", version=ufer.__version__, docs_url=None, redoc_url=None)

    @app.middleware("http")
    async def guard_request(request: Request, call_next: NextMiddleware) -> Response:
        allowed_hosts = (*_LOOPBACK_HOSTS, request.scope["server"][0])
        if is_loopback and request.url.hostname not in allowed_hosts:
            return create_error_response(403, "This server answers only at its loopback address")
        try:
            response = await call_next(request)
        except ClientDisconnect:
            return create_error_response(400, "The client closed the connection")
        except QueueFullError:
            return create_error_response(429, "Too many requests are waiting; try again later")
        except OutputChangedError as error:
            return create_error_response(409, str(error))
        except UferError as error:
            return create_error_response(400 if isinstance(error, InputError) else 500, str(error))
        except Exception as error:  # its message and traceback might quote the text
            log.error(f"a request failed with {type(error).__name__}")
            return create_error_response(500, "Cannot process the text")
        response.headers.update(_RESPONSE_HEADERS)
        return response

    @app.exception_handler(HTTPException)
    def handle_http_error(_: Request, error: HTTPException) -> Response:
        return create_error_response(error.status_code, error.detail)

    def add_file_route(path: str, data: bytes, media_type: str) -> None:
        app.get(path, include_in_schema=False)(lambda: Response(data, media_type=media_type))

    for file in files("ufer.server").joinpath("static").iterdir():
        if media_type := _MEDIA_TYPES.get(PurePath(file.name).suffix):
            path = "/" if file.name == "index.html" else f"/static/{file.name}"
            add_file_route(path, file.read_bytes(), media_type)
    return app


async def handle_request(
    request: Request,
    model: type[BaseModel],
    handler: Handler,
    api_key: str | None,
    max_bytes: int = messages.MAX_BYTES,
) -> Any:
    """Check the key, validate the parameters against `model`, and return `handler`'s result."""
    fields = await _read_fields(request, model is messages.UploadRequest, max_bytes)
    bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
    given_key = fields.get("api_key") or bearer
    if api_key and not secrets.compare_digest(ascii(given_key), ascii(api_key)):
        raise HTTPException(403, "Invalid API key")
    return await _run_until_disconnect(request, handler(_validate_fields(model, fields)))


async def _run_until_disconnect(request: Request, coroutine: Coroutine[Any, Any, Any]) -> Any:
    """Return the result of ``coroutine``, or cancel it when the client disconnects.

    The body has been read, so the next ASGI message can only be ``http.disconnect``.
    """
    task, disconnect = asyncio.create_task(coroutine), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait((task, disconnect), return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise ClientDisconnect
        return task.result()
    finally:
        task.cancel()
        disconnect.cancel()


async def _read_fields(request: Request, is_upload: bool, max_bytes: int) -> dict[str, Any]:
    """Read the parameters as LibreTranslate does: from JSON, a form or the query."""
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > max_bytes:
            raise HTTPException(413, f"Invalid request: larger than {max_bytes:,} bytes")
    if "json" not in request.headers.get("content-type", ""):

        async def replay_body() -> dict[str, Any]:
            return {"type": "http.request", "body": bytes(body)}

        async with Request(request.scope, replay_body).form(max_files=int(is_upload)) as form:
            values: dict[str, Any] = {**request.query_params, **form}
            if isinstance(file := form.get("file"), UploadFile):
                values = {"filename": file.filename} | values | {"file": await file.read()}
            return values
    try:
        fields = json.loads(body)
    except ValueError, RecursionError:
        fields = None
    if not isinstance(fields, dict):
        raise HTTPException(400, "Invalid JSON format")
    return {**request.query_params, **fields}


def _validate_fields(model: type[BaseModel], fields: dict[str, Any]) -> BaseModel:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        detail = min(error.errors(), key=lambda detail: detail["type"].endswith("_type"))
        name = detail["loc"][0] if detail["loc"] else "body"
        is_missing = detail["type"] == "missing"
        cause = f"missing {name} parameter" if is_missing else f"{name}: {detail['msg']}"
        raise HTTPException(400, f"Invalid request: {cause}") from error


def create_error_response(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
