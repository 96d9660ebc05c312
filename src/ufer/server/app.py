"""The routes of `ufer serve`."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from ufer.server import messages
from ufer.server.editor.routes import add_editor_routes
from ufer.server.editor.text_session import TextSession
from ufer.server.routing import Handler, create_base_app, handle_request
from ufer.server.service import Service
from ufer.server.source_strings import StringsRequest
from ufer.server.uploads import SUFFIXES

_BODY_TYPES = ("application/json", "application/x-www-form-urlencoded")


def create_app(service: Service, api_key: str | None = None, is_loopback: bool = True) -> FastAPI:
    app = create_base_app(is_loopback)
    if api_key or not service.has_private_data:  # or any web page could read a memory's texts
        app.add_middleware(
            CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], allow_headers=["*"]
        )

    def add_route(
        path: str, model: type[messages.RequestBody], handler: Handler, summary: str
    ) -> None:
        is_upload = model is messages.UploadRequest

        async def handle_post(request: Request) -> Response:
            result = await handle_request(request, model, handler, api_key)
            if is_upload:
                result = {"translatedFileUrl": str(request.url_for("download_file", name=result))}
            return JSONResponse(result)

        media_types = ("multipart/form-data",) if is_upload else _BODY_TYPES
        body = {
            "content": {name: {"schema": model.model_json_schema()} for name in media_types},
            "required": True,
        }
        route = app.post(path, name=path[1:], summary=summary, openapi_extra={"requestBody": body})
        route(handle_post)

    add_route(
        "/translate", messages.TranslateRequest, service.translate_text, "Translate text or HTML"
    )
    add_route("/translate_file", messages.UploadRequest, service.translate_file, "Translate a file")
    add_route("/detect", messages.TextsRequest, service.detect_language, "Detect a text's language")
    add_route(
        "/check", messages.CheckRequest, service.check_translation, "Find faults in a translation"
    )
    add_route(
        "/hints", StringsRequest, service.find_hints, "List the sure senses of source strings"
    )
    add_route("/lint", StringsRequest, service.lint_strings, "Find strings with undecidable senses")
    add_route(
        "/word",
        messages.MarkedWordRequest,
        service.look_up_word,
        "Show how a word is best translated",
    )
    add_route(
        "/senses", messages.SensesRequest, service.label_senses, "Label words with wordnet senses"
    )
    app.get("/languages", summary="List the languages")(service.list_languages)
    app.post("/languages", include_in_schema=False)(service.list_languages)
    add_editor_routes(app, TextSession(service), api_key)

    @app.get("/health", summary="Report that the server is ready")
    async def get_health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/download_file/{name}", include_in_schema=False)
    async def download_file(name: str) -> Response:
        if name not in service.file_store.files:
            raise HTTPException(404, "The file is unknown or has expired")
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(service.file_store.files[name], 200, headers, "application/octet-stream")

    @app.get("/frontend/settings", include_in_schema=False)
    def get_settings() -> dict[str, Any]:
        source, target = service.list_languages()
        language = {"source": source, "target": target}
        return {
            "charLimit": messages.MAX_CHARACTERS,
            "keyRequired": bool(api_key),
            "language": language,
            "apiKeys": bool(api_key),
            "filesTranslation": True,
            "supportedFilesFormat": SUFFIXES,
            "frontendTimeout": 500,  # milliseconds after the last keystroke
            "suggestions": False,
        }

    return app
