"""The editor's routes under /editor, and the application of `ufer review`."""

from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic import TypeAdapter

from ufer.server import messages
from ufer.server.editor.file_session import FileSession
from ufer.server.editor.schema import Model
from ufer.server.editor.session import Session
from ufer.server.routing import (
    Handler,
    NextMiddleware,
    create_base_app,
    create_error_response,
    handle_request,
)

_JSON = TypeAdapter[Any](Any)
_MAX_REVIEW_BYTES = 100_000_000  # one request saves every changed row


def add_editor_routes(
    app: FastAPI, session: Session, api_key: str | None, max_bytes: int = messages.MAX_BYTES
) -> None:
    def add_route(name: str, model: type[Model], handler: Handler) -> None:
        @app.post(f"/editor/{name}", include_in_schema=False)
        async def handle_post(request: Request) -> Response:
            result = await handle_request(request, model, handler, api_key, max_bytes)
            return Response(_JSON.dump_json(result), media_type="application/json")

    for name, (model, handler) in session.list_operations().items():
        add_route(name, model, handler)

    @app.get("/editor/settings", include_in_schema=False)
    async def get_settings() -> dict[str, Any]:
        return session.get_settings() | {"needsKey": bool(api_key)}


def create_review_app(session: FileSession) -> FastAPI:
    """Return an application that only its own page can call."""
    app = create_base_app(is_loopback=True)

    @app.middleware("http")
    async def check_origin(request: Request, call_next: NextMiddleware) -> Response:
        if request.method != "GET":
            own_origin = f"http://{request.headers.get('host')}"
            if request.headers.get("origin", own_origin) != own_origin:
                return create_error_response(403, "This server refuses other origins")
            # No other origin can send this type without a preflight request, which is refused.
            if request.headers.get("content-type", "").partition(";")[0] != "application/json":
                return create_error_response(415, "Content-Type must be application/json")
        return await call_next(request)

    add_editor_routes(app, session, None, _MAX_REVIEW_BYTES)
    return app
