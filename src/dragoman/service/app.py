"""The ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

from dragoman.errors import DragomanError
from dragoman.service import (
    alignments,
    apertium,
    correcting,
    documents,
    evaluations,
    glossaries,
    libre,
    libre_files,
    memory,
    translating,
)
from dragoman.service.answers import Json, Problem, RefusalError, first_fault
from dragoman.service.guard import Guard
from dragoman.service.settings import Settings
from dragoman.service.state import MayTranslate, Served, Service

_STATIC = Path(__file__).with_name("static")
_REFRESH_SECONDS = 1.0
_ROUTERS = [
    libre.router,
    apertium.router,
    translating.router,
    glossaries.router,
    correcting.router,
    alignments.router,
    evaluations.router,
    documents.router,
    libre_files.router,
    memory.router,
]
_server = APIRouter(tags=["Server"])


def create_app(settings: Settings) -> FastAPI:
    """Opens the model, so that a mistake shows before anything listens."""
    service = Service(settings)
    app = FastAPIOffline(
        title="Dragoman",
        version=version("dragoman"),
        summary="Machine translation from your own translations.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        lifespan=_running,
        default_response_class=Json,
        responses={"4XX": {"model": Problem}},
        exception_handlers=dict.fromkeys(
            (RefusalError, DragomanError, RequestValidationError, HTTPException), _refuse
        ),
    )
    app.state.service = service
    for router in (*_ROUTERS, _server):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_middleware(Guard, settings, service.metrics)
    if settings.origins:
        app.add_middleware(
            CORSMiddleware, allow_origins=settings.origins, allow_methods=["*"], allow_headers=["*"]
        )
    return app


@_server.get("/", include_in_schema=False)
async def workbench() -> FileResponse:
    return FileResponse(_STATIC / "index.html")


@_server.get("/spec", include_in_schema=False)
async def specification(request: Request) -> Json:
    return Json(request.app.openapi() | {"servers": [{"url": request.scope.get("root_path") or "/"}]})


@_server.get("/health")
async def health() -> Json:
    return Json({"status": "ok"})


@_server.get("/metrics", response_class=Response)
async def metrics(service: Served, _: MayTranslate) -> Response:
    """For Prometheus."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)


@asynccontextmanager
async def _running(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service

    async def watch() -> None:
        while True:
            await asyncio.sleep(_REFRESH_SECONDS)
            await asyncio.to_thread(service.refresh)

    watching = asyncio.create_task(watch())
    service.jobs.start()
    yield
    service.jobs.close()
    watching.cancel()
    service.batcher.close()


async def _refuse(request: Request, error: Any) -> Json:
    if isinstance(error, HTTPException):
        error = RefusalError(error.status_code, error.detail, error.headers)
    elif isinstance(error, RequestValidationError):
        error = RefusalError(400, first_fault(error.errors()))
    elif isinstance(error, DragomanError):
        error = RefusalError(400, request.app.state.service.without_paths(error))
    return error.response()
