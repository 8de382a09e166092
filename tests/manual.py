"""The manual's pages, the blocks in them, and a shell to run those in."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Block(NamedTuple):
    language: str
    file: str  # the name under which the reader is told to save it
    text: str


def blocks_of(page):
    fenced = r"^```(\w+)(?: file=(\S+))?\n(.*?)^```"
    return [Block(*own) for own in re.findall(fenced, page.read_text("utf-8"), re.M | re.S)]


def blocks(language):
    return [
        pytest.param(own.text, id=f"{page.name}-{number}")
        for page in PAGES
        for number, own in enumerate(blocks_of(page))
        if own.language == language and not own.file
    ]


def shell(script, typed="", **variables):
    """What the script prints, with this environment's programs at hand."""
    bash = shutil.which("bash") or pytest.skip("bash is not installed")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    settings = {"PATH": path, "no_proxy": "*", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    run = {"input": typed, "env": os.environ | settings | variables, "capture_output": True}
    done = subprocess.run([bash, "-ec", script], text=True, **run)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
