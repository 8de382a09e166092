"""Real processes that meet a closed pipe, an old console, a full disk, Ctrl-C or each other."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from classes import build, current, files, grade, right_rows, totals, write_csv
from support import DATA, assert_fails

import pgmquiz
from pgmquiz.classroom.errors import ClassroomError
from pgmquiz.classroom.report import load_results
from pgmquiz.classroom.workers import Workers

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full and process groups"),
    pytest.mark.usefixtures("cli"),
]

ECHO = ("check", "2/3", "--kind", "number", "--expected", "1")  # which prints 2/3 ≈ 0.666667
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
LATIN_1 = os.fsdecode("é".encode("latin-1"))
PRESS_AT_IMPORT = """
class Finalizer:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def plainly():
    signal.raise_signal(signal.SIGINT)

def as_another_error():
    try:
        plainly()
    except KeyboardInterrupt:
        raise ImportError from None

def in_a_finalizer():
    Finalizer()
    for _ in range(3000):
        time.sleep(0.01)

sys.addaudithook(lambda event, about: event == "import" and about[0] == "click" and {}())
"""


def start(*words, before="", env=None, **streams):
    """The program as its script starts it, after the Python in `before`."""
    code = (
        f"import resource, signal, sys, time\n{before}\nfrom pgmquiz.__main__ import main\nmain()"
    )
    heed = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    return subprocess.Popen(
        [sys.executable, "-c", heed + code, *words],
        env=os.environ | (env or {}),
        start_new_session=True,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
    )


def run(*words, **how):
    return ending(start(*words, **how))


def ending(process):
    """It returns only once every process that holds the pipes has gone, so no worker is left."""
    out, err = process.communicate(timeout=120)
    return process.returncode, out, err


def press_once_two_workers_start(process):
    """They are importing by then, having set Python's own handler of Ctrl-C."""

    def heeds(child):
        caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{child}/status").read_text())[1]
        return int(caught, 16) & 1 << signal.SIGINT - 1

    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    # The first child is the tracker of semaphores.
    while len(started := children.read_text().split()) < 3:
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)
    for _ in range(200):
        if heeds(started[-1]):
            break
        time.sleep(0.005)
    os.killpg(process.pid, signal.SIGINT)


@pytest.fixture
def closed():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.fixture
def full():
    with Path("/dev/full").open("wb") as device:
        yield device


@pytest.mark.parametrize("words", [["--help"], ["list"]])
def test_output_that_cannot_be_written(words, closed, full):
    assert run(*words, stdout=closed) == (141, None, b"")
    status, _, err = run(*words, stdout=full)
    assert (status, err.count(b"\n")) == (1, 1)
    assert err.startswith(b"Error: standard output: No space left")


def test_a_binary_document_meets_a_closed_pipe(closed):
    words = ("export", DATA / "format-1/class", "--format", "gradescope", "-o", "/dev/stdout")
    assert run(*words, stdout=closed) == (141, None, b"")


def test_messages_that_cannot_be_shown_change_neither_work_nor_status(cli, closed, full):
    assert run("nonsense", stderr=closed)[0] == run("nonsense", stderr=full)[0] == 2
    build(cli)
    write_csv("late.csv", [("id", "1a"), ("007", "0.5"), ("nobody", "1")])
    assert run("grade", "hw1", "late.csv", "-o", "results", stderr=closed)[0] == 3
    assert totals()["007"]


@pytest.mark.parametrize(
    ("env", "shown"),
    [
        ({"PYTHONIOENCODING": "cp437"}, b"2/3 \xf7 0.6"),
        ({"PYTHONIOENCODING": "cp1252"}, rb"2/3 \u2248 0.6"),
        (ASCII_LOCALE, rb"2/3 \u2248 0.6"),
    ],
)
def test_a_terminal_gets_its_own_encoding_and_a_pipe_utf_8(env, shown):
    assert "2/3 ≈ 0.6" in run(*ECHO, env=env)[1].decode()
    ours, theirs = os.openpty()
    assert run(*ECHO, env=env, stdout=theirs)[0] == 0
    assert shown in os.read(ours, 1000)


def test_file_names_may_be_any_bytes_but_text_must_be_text(cli):
    Path(f"{LATIN_1}.toml").write_text('[[problems]]\nfamily = "posterior"')
    write_csv(f"{LATIN_1}.csv", [("id", "1a"), ("1", "0.5"), ("1", "0.6")])
    assert cli("build", f"{LATIN_1}.toml", "-o", "hw").exit_code == 0
    assert cli("grade", "hw", f"{LATIN_1}.csv", "-o", "results").exit_code == 3
    assert load_results("results").unused[0].source == "?.csv"
    assert cli("export", "hw", "-o", f"{LATIN_1}.md").exit_code == 0
    assert "](%E9-" in Path(f"{LATIN_1}.md").read_text("utf-8")
    assert_fails(cli("generate", "posterior", "--title", LATIN_1), "--title", "not utf-8 text")


def test_a_full_disk_loses_no_marks_and_leaves_nothing(cli):
    build(cli)
    grade(cli, right_rows(current().values())[:1])
    before, limit = files("."), "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    for command in (
        "regrade hw1 results --problem 1 --void --apply",
        "grade hw1 responses.csv -o a/b",
    ):
        status, _, err = run(*command.split(), before=limit, env={"PYTHONDONTWRITEBYTECODE": "1"})
        assert (status, err.count(b"\n"), b"File too large" in err) == (1, 1, True)
    assert files(".") == before
    assert not Path("a").exists()


def test_a_token_that_could_not_be_shown_is_not_kept(cli, monkeypatch):
    def closed_pipe(_):
        raise BrokenPipeError

    monkeypatch.setattr("uvicorn.run", lambda *_, **__: None)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    with monkeypatch.context() as patch:
        patch.setattr("click.echo", closed_pipe)
        assert cli("serve").exit_code == 141
    assert "token, shown only now" in cli("serve").stdout


@pytest.mark.parametrize("how", ["plainly", "as_another_error", "in_a_finalizer"])
def test_ctrl_c_during_an_import(how):
    assert run("list", before=PRESS_AT_IMPORT.format(how)) == (-signal.SIGINT, b"", b"")


def test_ctrl_c_as_the_workers_start():
    Path("hw.toml").write_text('[[problems]]\nfamily = "posterior"')
    Path("roster.csv").write_text("id\n" + "\n".join(map(str, range(400))))
    process = start("build", "hw.toml", "--roster", "roster.csv", "-o", "hw", "--workers", "2")
    press_once_two_workers_start(process)
    assert ending(process) == (-signal.SIGINT, b"", b"\nAborted!\n")
    assert not Path("hw").exists()


@pytest.mark.parametrize(("step", "count"), [("open", 0), ("replace", 2)])
def test_ctrl_c_leaves_a_document_with_all_its_figures_or_nothing(
    monkeypatch, request, step, count
):
    manifest, usual = pgmquiz.generate("posterior", seed=1), getattr(os, step)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))

    def pressed(path, *rest, **named):
        done = usual(path, *rest, **named)
        if ".pgmquiz-" in str(path):
            signal.raise_signal(signal.SIGINT)
        return done

    monkeypatch.setattr(os, step, pressed)
    with pytest.raises(KeyboardInterrupt):
        pgmquiz.export(manifest, "sheet.md")
    assert len(files(".")) == count


def test_ctrl_c_as_the_workers_of_the_service_start():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    process = start("serve", "--port", str(port), "--workers", "2")
    press_once_two_workers_start(process)
    status, _, err = ending(process)
    assert (status, b"Traceback" in err, b"Stopping parent" in err) == (0, False, True)


def test_a_killed_worker_gets_a_message():
    with pytest.raises(ClassroomError, match="a worker was killed"):
        list(Workers(2).map(signal.raise_signal, [signal.SIGKILL] * 2, "", batch=1))


def test_commands_at_once_on_one_folder_all_count(cli):
    build(cli)
    grade(cli, right_rows(current().values())[:1])
    exercises = {who: [current()[who, "paths"]] for who in ("007", "042")}
    for who, own in exercises.items():
        write_csv(f"{who}.csv", [("student", "exercise", "part", "response"), *right_rows(own)])
    before = current()
    with ThreadPoolExecutor(5) as pool:
        jobs = [pool.submit(pgmquiz.grade, "hw1", f"{w}.csv", output="results") for w in exercises]
        jobs += [pool.submit(pgmquiz.regrade, "hw1", "results", problem="1", void=True, apply=True)]
        jobs += [
            pool.submit(pgmquiz.build, "hw1.toml", "hw1", reissue=[(w, "1")]) for w in exercises
        ]
    assert all(job.result() for job in jobs)
    assert totals() == {"007": "9", "042": "9"}
    assert [key for key, own in current().items() if own != before[key]] == [
        *(("007", "naive-bayes"), ("042", "naive-bayes"))
    ]
