"""docs/limits.md states the code's limits, and input beyond each gets the message that it shows."""

import json
import os
import re
import subprocess
import sys

import limit_trials
import pytest
from limit_trials import LIMITS, TOO_DEEP_FOR_THE_STACK
from support import ROOT

_ROW = re.compile(r"(?m)^\| (.+?) \| (\d(?:,?\d)*).*?\|(?: `(.+)` \|| \|)?$")
PAGE = {
    what: (int(value.replace(",", "")), words)
    for what, value, words in _ROW.findall((ROOT / "docs" / "limits.md").read_text("utf-8"))
}
_CAPPED = """
import resource, runpy, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
runpy.run_path(sys.argv[1], run_name="__main__")
"""


def test_the_page_has_the_values_of_the_code():
    stated = {what: (value, bool(words)) for what, (value, words) in PAGE.items()}
    assert stated == {what: (own.value, bool(own.trial)) for what, own in LIMITS.items()}


def test_input_beyond_each_limit_gets_its_message_in_little_memory_and_time(tmp_path):
    pytest.importorskip("resource", reason="this system cannot cap a process's memory")
    path = os.pathsep.join([str(ROOT / "tests"), *filter(None, [os.environ.get("PYTHONPATH")])])
    # Each of numpy's threads would reserve memory, and Rust can hang on a backtrace without any.
    settings = {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0"}
    done = subprocess.run(
        [sys.executable, "-c", _CAPPED, limit_trials.__file__],
        cwd=tmp_path,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"after {done.stdout[-300:]}\n{done.stderr}"
    said = dict(map(json.loads, done.stdout.splitlines()))
    unclear = {
        what: [own[:200] for own in said[what]]
        for what, (_, words) in PAGE.items()
        if words and not all(words in own and len(own) < 1000 for own in said[what])
    }
    assert unclear == {}
    assert [words for words in TOO_DEEP_FOR_THE_STACK if words not in said[words]] == []
