"""The manual's shell scripts, which need a server or a secret, run against ours on loopback."""

import json
import re
import secrets
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from canvas_stand_in import COURSE, TOKEN, StandIn
from manual import PAGES, blocks_of, shell
from servers import Server, built, postgres_url
from sqlalchemy import make_url
from support import ROOT

# By page, each block's first word. .ci/run runs those that install.
SCRIPTS = {
    "README.md": ["python3", "python3"],
    "canvas.md": ["read"],
    "deploying.md": ["export", "umask"],
    "adding-a-family.md": ["python"],
    "service.md": ["pip", "curl"],
}


def scripts(page):
    return [own.text for own in blocks_of(ROOT / "docs" / page) if own.language == "sh"]


@pytest.fixture
def homework(cli):
    Path("hw1").mkdir()
    Path("hw1/manifest.json").write_bytes(built())


def needs(*programs):
    for program in programs:
        shutil.which(program) or pytest.skip(f"{program} is not installed")


def serving(command):
    """Our server, with the options that a line of the manual gives it."""
    assert command.startswith("pgmquiz serve")
    return Server(Path.cwd(), *command.split()[2:])


def test_no_script_is_left_out_here():
    found = {
        page.name: words
        for page in PAGES
        if (words := [own.text.split()[0] for own in blocks_of(page) if own.language == "sh"])
    }
    assert found == SCRIPTS


def test_pushing_to_canvas(homework):
    [script] = scripts("canvas.md")
    with closing(StandIn()) as site:
        site.reset()
        ours = script.replace("https://canvas.example.edu", site.url).replace("1234", str(COURSE))
        assert site.url in shell(ours, typed=f"{TOKEN}\n")


def test_writing_the_schema(cli):
    Path("docs").mkdir()
    shell(*scripts("adding-a-family.md"))
    written, kept = (own / "docs" / "manifest.schema.json" for own in (Path(), ROOT))
    assert written.read_bytes() == kept.read_bytes()


def test_serving_publishing_handing_in_and_backing_up(homework):
    needs("curl", "sqlite3")
    start, calls = scripts("service.md")
    with serving(start.splitlines()[1]) as site:
        publish, submit, grades = calls.replace("http://127.0.0.1:8000", site.url).splitlines()
        link = json.loads(shell(publish, TOKEN=site.token))["students"][0]["link"]
        problem = site.client.get(f"/api/v1{link}").json()["problems"][0]["id"]
        assert json.loads(shell(submit, LINK=link, ID=problem))["counted"] == ["joint"]
        assert [own["earned"] for own in json.loads(shell(grades, TOKEN=site.token))] == [0, None]
        shell(re.sub("pg_dump.*", "", scripts("deploying.md")[1]))
    with closing(sqlite3.connect("backup.db")) as backup:
        assert backup.execute("SELECT count(*) FROM submissions").fetchone() == (1,)


@pytest.fixture
def whole_database():
    """A dump would trip over the schemas that other tests drop."""
    server, name = postgres_url(), f"test_{secrets.token_hex(6)}"
    needs("psql", "pg_dump")
    shell(f'psql "$URL" -c "CREATE DATABASE {name}"', URL=server)
    yield make_url(server).set(database=name).render_as_string(hide_password=False)
    shell(f'psql "$URL" -c "DROP DATABASE {name} (FORCE)"', URL=server)


def test_serving_from_postgresql_and_backing_up(cli, whole_database, monkeypatch):
    start, backup = scripts("deploying.md")
    setting, command = start.splitlines()
    monkeypatch.setenv(re.match(r"export (\w+)=", setting)[1], whole_database)
    with serving(command.replace("--workers 4", "--workers 2")) as site:
        name = site.publish().name
        shell(re.sub("sqlite3.*", "", backup))
    assert name in shell("pg_restore --file=- backup.dump")
