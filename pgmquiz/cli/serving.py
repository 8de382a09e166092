"""The command that starts the web service."""

import os
from contextlib import nullcontext
from importlib.util import find_spec
from typing import Any

import click

import pgmquiz
from pgmquiz.cli import options
from pgmquiz.cli.terminal import warn

_LIBRARIES = ("fastapi", "uvicorn", "sqlalchemy", "alembic", "pebble", "python_multipart")


@click.command()
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(1, 65535),
    default=8000,
    show_default=True,
    help="The port to listen on.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--database",
    metavar="FILE_OR_URL",
    type=options.NAME_OR_PATH,
    envvar="PGMQUIZ_DATABASE",
    default="pgmquiz.db",
    show_default=True,
    show_envvar=True,
    help="An SQLite file, or a URL like postgresql://user@host/name.",
)
@click.option(
    "--workers",
    metavar="N",
    type=click.IntRange(1, 64),
    default=1,
    show_default=True,
    help="How many processes answer requests.",
)
@click.option(
    "--proxy",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="Trust the X-Forwarded headers that come from here.",
)
@click.option("--conventions", metavar="FILE", type=options.PATH, help="Your course's notation.")
@click.option("--templates", metavar="DIR", type=options.PATH, help="Your own wording and pages.")
@click.option("--new-token", is_flag=True, help="Replace the instructor's token, and stop.")
def serve(database: str, new_token: bool, proxy: str, **settings: Any) -> None:
    """Run the practice site, the assignments and the API.

    The first start prints the instructor's token, which cannot be shown again.

    \b
    Example:
      pgmquiz serve --port 8000
    """
    if not all(map(find_spec, _LIBRARIES)):
        raise click.ClickException(
            "serve needs more libraries; in the clone, pip install '.[serve]'"
        )
    customs = {name: settings.pop(name) for name in ("conventions", "templates")}
    with pgmquiz.customised(**customs):
        name = _prepared(database, new_token)
    if new_token:
        return
    os.environ.update({f"PGMQUIZ_{key.upper()}": str(own or "") for key, own in customs.items()})
    os.environ["PGMQUIZ_DATABASE"] = database
    warn(f"Keeping everything in {name}. Instructors sign in at /instructor.")
    if settings["host"] not in ("127.0.0.1", "::1", "localhost"):
        warn("Links and the token travel in the clear unless a proxy adds TLS.")
    _run(forwarded_allow_ips=proxy, **settings)


def _run(**settings: Any) -> None:
    from threading import Event, Thread

    import uvicorn

    from pgmquiz.generator.interrupts import uninterrupted

    # Ctrl-C would break a worker that is still starting, so none gets it. An idle thread takes
    # the signal for uvicorn, which stops its workers itself.
    Thread(target=Event().wait, daemon=True).start()
    with uninterrupted() if settings["workers"] > 1 else nullcontext():
        uvicorn.run(
            "pgmquiz.service.app:from_environment",
            factory=True,
            access_log=False,  # it would record students' private links
            server_header=False,
            **settings,
        )


def _prepared(location: str, new_token: bool) -> str:
    from pgmquiz.service.database import Database
    from pgmquiz.service.tokens import first_token

    database = Database(location)
    with database.upgraded() as connection:
        # Shown before the commit, so that a token which nobody could see is not kept.
        if token := first_token(connection, replace=new_token):
            click.echo(f"Instructor's token, shown only now: {token}")
    database.engine.dispose()
    return database.name
