"""Running the commands and the service as users do. Memory is read as Linux gives it."""

import os
import shlex
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from timing import timed

from pgmquiz.service.database import Database
from pgmquiz.service.tokens import first_token

PGMQUIZ = (sys.executable, "-m", "pgmquiz")


def seconds_of(command, folder, program=PGMQUIZ):
    words = [*program, *shlex.split(command)]
    return timed(subprocess.run, words, cwd=folder, check=True, capture_output=True)


def seconds_and_megabytes(command, folder):
    began, peak = time.perf_counter(), 0
    words, quiet = [*PGMQUIZ, *shlex.split(command)], subprocess.DEVNULL
    with subprocess.Popen(words, cwd=folder, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            peak = max(peak, _megabytes(process.pid))
            time.sleep(0.03)
    assert process.returncode == 0, command
    return time.perf_counter() - began, peak


def _megabytes(pid):
    """Of a process and its workers together, with each shared page counted once."""
    with suppress(OSError, StopIteration):
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        own = int(next(line for line in lines if line.startswith("Pss:")).split()[1]) / 1024
        children = "".join(
            path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")
        )
        return own + sum(map(_megabytes, children.split()))
    return 0


@contextmanager
def served(factory, location):
    """The port of an application, on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, "-m", "uvicorn", factory, "--factory", "--port", str(port)]
    settings = {"cwd": Path(__file__).parent, "env": os.environ | {"PGMQUIZ_DATABASE": location}}
    with subprocess.Popen([*command, "--log-level", "warning"], **settings) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()


@contextmanager
def instructor(location):
    """A client of our service that has its token, and raises at any failure."""
    with Database(str(location)).upgraded() as connection:
        token = first_token(connection, replace=True)
    with (
        served("pgmquiz.service.app:from_environment", str(location)) as port,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}",
            headers={"authorization": f"Bearer {token}"},
            event_hooks={"response": [lambda reply: reply.is_error and reply.raise_for_status()]},
            follow_redirects=True,
            timeout=600,
            trust_env=False,
        ) as client,
    ):
        yield client
