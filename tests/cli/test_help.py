"""Every --help explains its options and has examples, which work."""

import os
import re
import shlex
from pathlib import Path

import click

from pgmquiz.cli import main

# In an order in which each command finds the files that its examples name.
ORDER = [
    *("", "list", "generate", "solve", "check", "audit", "templates", "new-family", "init"),
    *("build", "export", "check-answers", "grade", "regrade", "stats", "push", "push canvas"),
    "serve",
]


def commands(command=main, path=()):
    yield " ".join(path), command
    for name, own in getattr(command, "commands", {}).items():
        yield from commands(own, (*path, name))


def test_every_example_runs(cli, monkeypatch):
    assert sorted(ORDER) == sorted(dict(commands()))
    served = []
    monkeypatch.setattr("uvicorn.run", lambda _, port, **__: served.append(port))
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(os, "process_cpu_count", lambda: 1)
    Path("responses.csv").write_text("id,1a\n001,0.5\n")
    for name in ORDER:
        _, examples = re.split(r"Examples?:", cli(*name.split(), "--help").stdout)
        lines = re.findall(rf"(?m)^ +pgmquiz ({name}.*)", examples)
        assert lines, name
        for line in lines:
            result = cli(*shlex.split(line))
            assert result.exit_code == 0, (line, result.stderr)
    assert served == [8000]


def test_every_option_is_explained_and_no_summary_is_cut_short(cli):
    for name, command in commands():
        assert all(own.help for own in command.params if isinstance(own, click.Option)), name
        assert "...\n" not in cli(*name.split(), "--help").stdout.partition("Commands:")[2]
