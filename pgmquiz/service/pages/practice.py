"""The practice pages."""

from typing import Annotated

from fastapi import APIRouter, Cookie, Path, Request, Response
from fastapi.responses import RedirectResponse

from pgmquiz.bank.catalogue import LEVELS, families
from pgmquiz.service import practice
from pgmquiz.service.api.students import Draft
from pgmquiz.service.needs import Db
from pgmquiz.service.pages.forms import (
    Form,
    answers_in,
    check_form,
    field,
    form_key,
    help_asked,
    set_cookie,
)
from pgmquiz.service.pages.rendering import page
from pgmquiz.service.tokens import new_secret
from pgmquiz.service.views import Reading, reading

_COOKIE = "pgmquiz-visitor"
_YEAR = 365 * 24 * 3600

router = APIRouter()
Visitor = Annotated[str, Cookie(alias=_COOKIE)]
Key = Annotated[int, Path(ge=1, lt=2**31)]


@router.get("/")
def home(request: Request, database: Db, visitor: Visitor = "", level: str = "") -> Response:
    visitor = visitor or new_secret()
    response = page(
        "home",
        families=families(),
        levels=LEVELS,
        level=level if level in LEVELS else "easy",
        progress=practice.progress(database, visitor),
        form_key=form_key(visitor),
    )
    set_cookie(request, response, _COOKIE, visitor, _YEAR)
    return response


@router.post("/practice")
def start(form: Form, database: Db, visitor: Visitor = "") -> Response:
    check_form(form, visitor)
    level = next((own for own in LEVELS if own == field(form, "level")), LEVELS[0])
    key = practice.draw(database, visitor, field(form, "choice"), level)
    return RedirectResponse(f"/practice/{key}", 303)


@router.get("/practice/{key}")
def problem(key: Key, database: Db, visitor: Visitor = "") -> Response:
    return _page(practice.session(database, visitor, key), visitor, {})


@router.post("/practice/{key}")
def act(key: Key, form: Form, database: Db, visitor: Visitor = "") -> Response:
    check_form(form, visitor)
    own, typed = practice.session(database, visitor, key), answers_in(form)
    if count := help_asked(form):
        practice.open_help(database, own, count)
    else:
        practice.check(database, own, typed)
    return _page(practice.session(database, visitor, key), visitor, typed)


@router.post("/practice/{key}/readings")
def read(key: Key, draft: Draft, database: Db, visitor: Visitor = "") -> Reading:
    return reading(practice.session(database, visitor, key).exercise, draft.part, draft.text)


def _page(own: practice.Session, visitor: str, typed: dict[str, str]) -> Response:
    return page(
        "practice",
        problem=own.view(),
        typed=typed,
        key=own.row.key,
        choice=own.row.choice,
        level=own.exercise.level,
        form_key=form_key(visitor),
    )
