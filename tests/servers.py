"""The service, in this process or in its own, on either database; and a class to publish on it."""

import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from unittest.mock import patch

import classes
import httpx
import pytest
from fastapi.testclient import TestClient
from sqlalchemy import make_url

import pgmquiz
from pgmquiz.service.app import create_app
from pgmquiz.service.database import Database
from pgmquiz.service.tokens import first_token

BACKENDS = ["sqlite", "postgresql"]
ROSTER = "id,name,email\n007,Zoë <b>One</b>,one@example.org\n042,=Two,two@example.org\n"
# The posterior is 0.009 out of 0.0585, which is 2/13.
SCREENING = """
    nodes.D = { p = 0.01 }
    nodes.T = { parents = ["D"], p = { 0 = 0.05, 1 = 0.9 } }
    question = { query = "D=1", given = "T=1" }
"""
ASSIGNMENT = """title = "Homework <i>1</i>"
purpose = "homework"

[[problems]]
family = "posterior"
model = "screening.toml"

[[problems]]
id = "paths"
family = "d-separation"
level = "easy"
"""
RIGHT = {"joint": "0.009", "evidence": "0.0585", "posterior": "2/13"}


def write_course(folder, assignment=ASSIGNMENT, roster=ROSTER):
    for name, text in [
        ("hw.toml", assignment),
        ("roster.csv", roster),
        ("screening.toml", SCREENING),
    ]:
        (folder / name).write_text(text, "utf-8")


def build_in(folder, assignment=ASSIGNMENT, roster=ROSTER, **options):
    write_course(folder, assignment, roster)
    with patch("secrets.token_hex", side_effect=lambda size: classes.token(size, "tests")):
        pgmquiz.build(folder / "hw.toml", folder / "hw", roster=folder / "roster.csv", **options)
    return (folder / "hw/manifest.json").read_bytes()


@cache
def built(assignment=ASSIGNMENT, roster=ROSTER):
    with tempfile.TemporaryDirectory() as name:
        return build_in(Path(name), assignment, roster)


def postgres_url():
    return os.environ.get("PGMQUIZ_POSTGRES") or pytest.skip("PGMQUIZ_POSTGRES names no server")


@contextmanager
def fresh_database(backend, folder):
    if backend == "sqlite":
        yield str(folder / "test.db")
        return
    url = postgres_url()
    server, schema = Database(url), f"test_{secrets.token_hex(6)}"
    with server.writing() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
    own = make_url(url).update_query_dict({"options": f"-csearch_path={schema}"})
    yield own.render_as_string(hide_password=False)
    with server.writing() as connection:
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    server.engine.dispose()


class Site:
    """`client` has no token. `staff` sends it."""

    def __init__(self, client, token):
        self.client, self.token = client, token

    def staff(self, method, path, **sent):
        headers = {"authorization": f"Bearer {self.token}"}
        return self.client.request(method, f"/api/v1{path}", headers=headers, **sent)

    def publish(self, manifest=None, **settings):
        own = Published(self, f"hw-{secrets.token_hex(4)}")
        done = own.staff("PUT", content=manifest or built())
        assert done.status_code == 200, done.text
        assert own.staff("PATCH", json=settings).status_code == 200
        return own


class Published:
    def __init__(self, site, name):
        self.site, self.name = site, name

    def staff(self, method, path="", **sent):
        return self.site.staff(method, f"/assignments/{self.name}{path}", **sent)

    def student(self, index=0):
        return Student(self.site.client, self.staff("GET").json()["students"][index]["link"])

    def earned(self):
        return [own["earned"] for own in self.staff("GET", "/grades").json()]


class Student:
    def __init__(self, client, link):
        self.client, self.link = client, link
        self.ids = [own["id"] for own in self.sheet()["problems"]]

    def sheet(self):
        return self.client.get(f"/api/v1{self.link}").json()

    def post(self, what, body, problem=0, **sent):
        path = f"/api/v1{self.link}/problems/{self.ids[problem]}/{what}"
        return self.client.post(path, json=body, **sent)

    def submit(self, problem=0, key=None, **answers):
        headers = {"idempotency-key": key} if key else {}
        return self.post("submissions", {"answers": answers}, problem, headers=headers)


@contextmanager
def in_process(location, limits=None):
    database = Database(location)
    with database.upgraded() as connection:
        token = first_token(connection)
    with TestClient(create_app(database, limits)) as client:
        yield Site(client, token)


class Server(Site):
    """`pgmquiz serve`, in a process group of its own."""

    def __init__(self, folder, *options):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        self.folder, self.url = folder, f"http://127.0.0.1:{port}"
        self.command = [sys.executable, "-m", "pgmquiz", "serve", "--port", str(port), *options]
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, stdout=log, stderr=log, start_new_session=True
            )
        while self.process.poll() is None:
            with suppress(httpx.TransportError):
                if self.client.get("/healthz").is_success:
                    self.token = self.log.partition("only now: ")[2].split()[0]
                    return self
            time.sleep(0.1)
        raise AssertionError(self.log)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()
        self.client.close()
