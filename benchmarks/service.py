"""400 students submitting at once, against a bare route that commits one row in the same stack.

PGMQUIZ_POSTGRES may name a scratch database to try as well, whose token is replaced. The load comes
from this process, on one connection for each student, and the two servers take turns.
"""

import asyncio
import json
import os
import secrets
import time
from statistics import median, quantiles

from fastapi import FastAPI
from processes import instructor, served
from routes import published, submission
from rows import Ratio, Row
from sqlalchemy import Column, Integer, MetaData, Table, Text, insert

from pgmquiz.service.api.students import Answers
from pgmquiz.service.database import Database

STUDENTS = 400
ROWS = Table("bare", MetaData(), Column("key", Integer, primary_key=True), Column("body", Text))


def bare_app():
    """FastAPI and the same engine, with none of our middleware, routes or checks."""
    app, database, add = FastAPI(), Database(os.environ["PGMQUIZ_DATABASE"]), insert(ROWS)

    @app.post("/")
    def save(given: Answers) -> dict[str, bool]:
        with database.writing() as connection:
            connection.execute(add, {"body": given.model_dump_json()})
        return {"saved": True}

    return app


async def post(port, path, given):
    """Written by hand, since a full client would take more of the machine than the server."""
    began, body = time.perf_counter(), json.dumps(given).encode()
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = f"POST {path} HTTP/1.1\r\nhost: here\r\nconnection: close\r\ncontent-length: {len(body)}"
    key = f"content-type: application/json\r\nidempotency-key: {secrets.token_hex()}"
    writer.write(f"{head}\r\n{key}\r\n\r\n".encode() + body)
    reply = await reader.read()
    writer.close()
    if not reply.startswith(b"HTTP/1.1 200") or b'"counted":[]' in reply:
        raise SystemExit(reply)
    return time.perf_counter() - began


async def at_once(port, requests):
    began = time.perf_counter()
    waits = await asyncio.gather(*(post(port, *own) for own in requests))
    return len(requests) / (time.perf_counter() - began), quantiles(waits, n=100)[-1]


def under_load(name, location, rng, folder):
    with Database(location).upgraded() as connection:
        ROWS.create(connection, checkfirst=True)
    with instructor(location) as client, served("service:bare_app", location) as bare:
        *_, work = published(client, STUDENTS, rng, folder)
        rounds = []
        for problem in dict.fromkeys(exercise.problem for _, exercise, _ in work):
            requests = [submission(*own) for own in work if own[1].problem == problem]
            floor, _ = asyncio.run(at_once(bare, [("/", body) for _, body in requests]))
            rate, wait = asyncio.run(at_once(client.base_url.port, requests))
            rounds.append((wait, rate, rate / floor))
    waits, rates, shares = zip(*rounds, strict=True)
    share = Ratio("share of the bare rate", median(shares), least=1 / 3)
    ratios = [Ratio("a second", median(rates)), share, Ratio("least", min(shares))]
    return Row(f"{name}: 99 in 100 wait under", max(waits), ratios)


def measure(rng, folder):
    yield under_load("SQLite", str(folder / "bench.db"), rng, folder)
    if location := os.environ.get("PGMQUIZ_POSTGRES"):
        yield under_load("PostgreSQL", location, rng, folder)
