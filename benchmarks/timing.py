"""Timing rivals side by side, on inputs that each of them sees only once."""

import platform
import tempfile
import time
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import median


def race(rivals, cases, agree):
    """The median seconds that each rival takes for a case. Their answers must agree.

    The rivals take turns in batches, so that a busy moment on the machine falls on all of them.
    The first batch warms them up and is not counted.
    """
    seconds = {name: [] for name in rivals}
    batch = min(len(cases) // 10, 100)
    for start in range(0, len(cases), batch):
        answers = []
        for name, run in rivals.items():
            answers.append([])
            for case in cases[start : start + batch]:
                began = time.perf_counter()
                answer = run(case)
                elapsed = time.perf_counter() - began
                answers[-1].append(answer)
                seconds[name] += [elapsed] if start else []
        for ours, *theirs in zip(*answers, strict=True):
            assert all(agree(ours, other) for other in theirs), (ours, theirs)
    return {name: median(own) for name, own in seconds.items()}


def timed(action, *arguments, **options):
    began = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - began


def fresh_seed(rng):
    return f"{rng.getrandbits(64):x}"


def measured(section, seed):
    module = import_module(section)
    print(f"\n== {section}: {module.__doc__.splitlines()[0]}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        return list(module.measure(Random(f"{seed} {section}"), Path(folder)))


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()}, Python {platform.python_version()}"
