"""The instructor's pages."""

import re
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo, available_timezones

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from pgmquiz.classroom.gradebooks import csv_text
from pgmquiz.classroom.statistics import statistics_of
from pgmquiz.service import grades, publishing, settings, uploads, work
from pgmquiz.service.api.assignments import Download, attachment, download
from pgmquiz.service.database import Database
from pgmquiz.service.errors import Refused, as_refusal
from pgmquiz.service.jobs import Jobs
from pgmquiz.service.needs import NAME, Db, Name, Pool
from pgmquiz.service.pages.forms import check_form, field, form_key
from pgmquiz.service.pages.rendering import page, sentence
from pgmquiz.service.pages.signing_in import SIGNED_IN, OwnForm, Session
from pgmquiz.service.views import marks_of

router = APIRouter(prefix="/instructor", dependencies=[SIGNED_IN])

_ONE = "/assignments/{name}"


@router.get("")
def home(database: Db, session: Session) -> Response:
    return page("instructor", listed=settings.all_settings(database), form_key=form_key(session))


@router.post("/uploads")
async def upload(request: Request, database: Db, jobs: Pool, session: Session) -> Response:
    async with request.form(max_files=100) as form:
        check_form(form, session)
        name, notices = await run_in_threadpool(_published, form, database, jobs)
    return await run_in_threadpool(_overview, request, name, database, session, notices)


def _files(form: FormData, name: str) -> list[uploads.Upload]:
    given = (own for own in form.getlist(name) if isinstance(own, UploadFile))
    return [uploads.Upload(own.filename, own.file.read()) for own in given if own.filename]


def _published(form: FormData, database: Database, jobs: Jobs) -> tuple[str, list[str]]:
    name, rosters, notices = field(form, "name"), _files(form, "roster"), list[str]()
    if not re.fullmatch(NAME, name) or not (files := _files(form, "assignment")):
        raise Refused(422, "choose an assignment file, and a name of letters, digits, - and _")
    if files[0].name.casefold().endswith(".json"):
        if rosters:
            raise Refused(422, "a manifest has its own students, so leave the roster out")
        archive = jobs.run(uploads.SECONDS, uploads.from_manifest, files[0])
    elif not rosters:
        raise Refused(422, "choose a roster too")
    else:
        old = None
        if name in (own.id for own in settings.all_settings(database)):
            with database.reading() as connection:
                old = publishing.stored_archive(connection, name)
        job = files[0], rosters[0], dict(_files(form, "others")), old, "allow_changes" in form
        with TemporaryDirectory() as scratch:  # made here, since the job may be killed
            archive, notices = jobs.run(uploads.SECONDS, uploads.from_files, Path(scratch), *job)
    publishing.publish(database, name, archive)
    return name, ["Published.", *notices]


@router.get(_ONE)
def overview(request: Request, name: Name, database: Db, session: Session) -> Response:
    return _overview(request, name, database, session, [])


def _overview(
    request: Request, name: str, database: Database, session: str, notices: list[str]
) -> Response:
    return page(
        "assignment",
        own=settings.settings_of(database, name),
        students=settings.enrolled(database, name),
        site=str(request.base_url).rstrip("/"),
        zones=sorted(available_timezones()),
        notices=notices,
        form_key=form_key(session),
    )


def _moment(text: str, zone: str) -> datetime | None:
    """Of an hour that the clocks repeat, the later is meant."""
    settings.check_zone(zone)
    try:
        own = text and datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone), fold=1)
        return TypeAdapter(settings.Moment).validate_python(own) if own else None
    except ValueError:
        raise Refused(422, "give a date and a time, like 2027-03-01T17:00") from None


@router.post(_ONE)
def change(name: Name, form: OwnForm, database: Db) -> Response:
    values: dict[str, Any] = {
        key: field(form, key) for key in settings.Changes.model_fields if key in form
    }
    if "due" in values:
        values["due"] = _moment(values["due"], field(form, "zone"))
    settings.change(database, name, settings.Changes(**values))
    return RedirectResponse(f"/instructor/assignments/{name}", 303)


@router.get(f"{_ONE}/links.csv")
def links(request: Request, name: Name, database: Db) -> Response:
    site, listed = str(request.base_url).rstrip("/"), settings.enrolled(database, name)
    rows = [(own.id, own.name, own.email, site + own.link) for own in listed if not own.dropped]
    return attachment(f"{name}-links.csv", csv_text([("id", "name", "email", "link"), *rows]))


@router.get(f"{_ONE}/files/{{file}}")
def file(name: Name, file: Download, database: Db) -> Response:
    return download(name, file, database)


@router.get(f"{_ONE}/statistics")
def statistics(name: Name, database: Db) -> Response:
    found = statistics_of(*grades.marked_class(database, name))
    return HTMLResponse(found.to_html(back=f"/instructor/assignments/{name}"))


@router.get(f"{_ONE}/student")
def student(request: Request, name: Name, id: str, database: Db, session: Session) -> Response:
    with database.reading() as connection:
        row = settings.student_row(connection, name, id)
        works = work.all_work(connection, row.link)
        marked = grades.read_class(connection, name, row)
    [grade] = [own for own in grades.grades(marked.archive, marked.report()) if own.student == id]
    return page(
        "student",
        own=settings.settings_of(database, name),
        student=row,
        extension=settings.moment(row.extension),
        grade=grade,
        works=[(own, marks_of(own.exercise, own.results(own.answers), True)) for own in works],
        site=str(request.base_url).rstrip("/"),
        form_key=form_key(session),
    )


@router.post(f"{_ONE}/student")
def change_student(name: Name, id: str, form: OwnForm, database: Db) -> Response:
    if "new-link" in form:
        settings.replace_link(database, name, id)
    else:
        zone = settings.settings_of(database, name).zone
        settings.extend(database, name, id, _moment(field(form, "until"), zone))
    return RedirectResponse(f"/instructor/assignments/{name}/student?id={quote(id, safe='')}", 303)


@router.get(f"{_ONE}/regrade")
def ask_regrade(name: Name, database: Db, session: Session) -> Response:
    return _regrade_page(name, database, session, {})


@router.post(f"{_ONE}/regrade")
def regrade(name: Name, form: OwnForm, database: Db, session: Session) -> Response:
    given = {key: field(form, key) for key in form if key != "form-key"}
    values = {key: own for key, own in given.items() if own and key not in ("change", "value")}
    kind = given.get("change", "")
    try:
        asked = grades.Regrade.model_validate(values | {kind: kind == "void" or given.get("value")})
        outcome = grades.regrade(database, name, asked)
    except ValueError as error:
        return _regrade_page(
            name, database, session, given, 422, message=sentence(as_refusal(error))
        )
    return _regrade_page(name, database, session, given, outcome=outcome, applied=asked.apply)


def _regrade_page(
    name: str,
    database: Database,
    session: str,
    given: dict[str, str],
    status: int = 200,
    **shown: Any,
) -> Response:
    with database.reading() as connection:
        history = settings.adjustments_in(settings.settings_row(connection, name))
        plan = publishing.stored_head(connection, name).assignment
    numbered = enumerate(plan.problems if plan else (), start=1)
    return page(
        "regrade",
        status,
        own=settings.settings_of(database, name),
        problems=[(slot.id, f"{number}. {slot.id}") for number, slot in numbered],
        history=history,
        given=given,
        form_key=form_key(session),
        **{"message": "", "outcome": None, "applied": False, **shown},
    )
