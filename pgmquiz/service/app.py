"""The application: its routes, and how it answers when something is wrong."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from sqlalchemy import exc, select
from starlette.exceptions import HTTPException

from pgmquiz import __version__
from pgmquiz.generator.own.customs import Customs, read_customs
from pgmquiz.process import collect_seldom
from pgmquiz.service.api import assignments, students, tools
from pgmquiz.service.database import Database
from pgmquiz.service.errors import as_refusal
from pgmquiz.service.guards import Guards, Limits
from pgmquiz.service.jobs import Jobs
from pgmquiz.service.needs import Db
from pgmquiz.service.pages import homework, instructor, practice, signing_in
from pgmquiz.service.pages.rendering import refusal
from pgmquiz.service.tables import tokens

_EXPECTED = (
    ValueError,
    OSError,
    HTTPException,
    RequestValidationError,
    exc.OperationalError,
    exc.TimeoutError,
)


class Failure(BaseModel):
    detail: str


def create_app(database: Database, limits: Limits | None = None) -> FastAPI:
    """The database must be up to date. The conventions and templates in force now are kept."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        app.state.jobs.stop()
        database.engine.dispose()

    # FastAPI's own pages about the API load their scripts from another host.
    app = FastAPI(
        title="pgmquiz", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.state.database, app.state.jobs = database, Jobs()
    failures: dict[int | str, dict[str, Any]] = {
        own: {"model": Failure} for own in ("4XX", 422, 503)
    }
    for api in (students, tools, assignments):
        app.include_router(api.router, prefix="/api/v1", responses=failures)
    for pages in (practice, homework, signing_in, instructor):
        app.include_router(pages.router, include_in_schema=False)
    app.add_api_route("/healthz", healthz, responses=failures)
    for path, folder in [("/static/fonts", "fonts"), ("/static", "site/static")]:
        app.mount(path, StaticFiles(directory=str(files("pgmquiz.templates") / folder)))
    for kind in _EXPECTED:
        app.add_exception_handler(kind, _failed)
    app.add_middleware(Guards, limits or Limits(), Customs.in_force())
    return app


def from_environment() -> FastAPI:
    """Each worker that `pgmquiz serve` starts calls this."""
    collect_seldom()
    conventions, templates = (
        os.environ.get(f"PGMQUIZ_{own}") for own in ("CONVENTIONS", "TEMPLATES")
    )
    with read_customs(conventions or None, Path(templates) if templates else None).applied():
        return create_app(Database(os.environ["PGMQUIZ_DATABASE"]))


def healthz(database: Db) -> dict[str, str]:
    """It fails if the database cannot be read."""
    with database.reading() as connection:
        connection.execute(select(tokens.c.expires).limit(1))
    return {"status": "ok"}


async def _failed(request: Request, error: Exception) -> Response:
    response = refusal(request, as_refusal(error))
    response.headers.update(getattr(error, "headers", None) or {})
    return response
