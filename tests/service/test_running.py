"""`pgmquiz serve` as a real process: starting, being killed, and being sent anything."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
import pytest
from servers import ASSIGNMENT, BACKENDS, Server, built, fresh_database
from support import assert_fails

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs process groups")

CLASS = "id\n" + "".join(f"s{number:02}\n" for number in range(16))


def test_it_starts_with_nothing_stops_at_ctrl_c_and_keeps_only_a_hash_of_the_token(tmp_path, cli):
    with Server(tmp_path) as server:
        link = server.publish().student().link
        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait(120) in (0, -signal.SIGINT)
        assert server.log.endswith(f"Finished server process [{server.process.pid}]\n")
        token = server.token
        assert server.start().staff("GET", "/assignments").status_code == 200
        assert (server.log.count("token"), link in server.log) == (1, False)
        assert token.encode() not in b"".join(own.read_bytes() for own in tmp_path.glob("*.db*"))
        assert (tmp_path / "pgmquiz.db").stat().st_mode & 0o077 == 0
        new = cli("serve", "--new-token").stdout.split()[-1]
        assert server.staff("GET", "/assignments").status_code == 401
        server.token = new
        assert server.staff("GET", "/assignments").status_code == 200


def test_a_database_that_will_not_do_is_left_alone(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("These are my notes, and not a database at all. " * 5)
    assert_fails(cli("serve", "--database", "notes.txt"), "notes.txt cannot be used")
    assert_fails(cli("serve", "--database", "mysql://a/b"), "postgresql://")
    assert cli("serve", "--new-token").exit_code == 0
    with sqlite3.connect("pgmquiz.db") as connection:
        connection.execute("UPDATE alembic_version SET version_num = 'later'")
    connection.close()
    assert_fails(cli("serve"), "from a later release")


@pytest.mark.parametrize("backend", BACKENDS)
def test_two_workers_keep_the_limit_and_a_kill_loses_nothing_acknowledged(backend, tmp_path):
    with (
        fresh_database(backend, tmp_path) as location,
        Server(tmp_path, "--database", location, "--workers", "2") as server,
        ThreadPoolExecutor(16) as pool,
    ):
        published = server.publish(built(ASSIGNMENT, CLASS), attempts=3)
        students = [published.student(index) for index in range(16)]
        racing = pool.map(lambda n: students[0].submit(b=f"0.{n + 50}").json(), range(32))
        assert sum(len(own["counted"]) for own in racing) == 3

        published.staff("PATCH", json={"attempts": 100})
        acknowledged, busy = [], threading.Event()

        def keep_sending(student):
            for number in count(200):
                sent = {"key": str(number), "c": f"0.{number}"}
                try:
                    acknowledged.append((student, sent, student.submit(**sent).json()))
                except httpx.TransportError:
                    return number
                if len(acknowledged) > 150:
                    busy.set()
            return None

        cut_off = [pool.submit(keep_sending, own) for own in students]
        assert busy.wait(120)
        server.kill()
        last = [own.result() for own in cut_off]
        server.start()
        for student, sent, receipt in acknowledged:
            assert student.submit(**sent).json() == receipt
        # Whether or not the request in flight was stored, its retry counts once.
        for student, number in zip(students, last, strict=True):
            left = student.submit(key=str(number), c=f"0.{number}").json()["attempts_left"]
            assert left["posterior"] == 100 - (number - 199)


@pytest.mark.parametrize("backend", BACKENDS)
def test_schemathesis_finds_no_server_error(backend, tmp_path):
    """PGMQUIZ_EXAMPLES sets how many cases each route gets, and adds its edge cases."""
    examples = os.environ.get("PGMQUIZ_EXAMPLES")
    with (
        fresh_database(backend, tmp_path) as location,
        Server(tmp_path, "--database", location) as server,
    ):
        published = server.publish(built(ASSIGNMENT.replace("homework", "practice")))
        student, other = published.student(1), server.publish()
        known = {"name": other.name, "link": student.link[6:], "problem": student.ids[0]}
        lines = (f'"path.{name}" = {json.dumps(own)}\n' for name, own in known.items())
        (tmp_path / "schemathesis.toml").write_text("[parameters]\n" + "".join(lines))
        done = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"),
                *("-H", f"Authorization: Bearer {server.token}", "--seed", "1"),
                *("--max-examples", examples or "10", "--request-timeout", "150"),
                *("--checks", "not_a_server_error,response_schema_conformance"),
                *("--phases", "examples,fuzzing" + ",coverage" * bool(examples)),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert (done.returncode, " generated" in done.stdout) == (0, True), (
            done.stdout + done.stderr
        )
        assert "Traceback" not in server.log
