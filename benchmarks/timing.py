"""Timing rivals side by side, on inputs that each of them sees only once."""

import platform
import time
from pathlib import Path
from statistics import median


def race(rivals, cases, agree):
    """The median seconds that each rival takes for a case. Their answers must agree.

    The rivals take turns in batches, so that a busy moment on the machine falls on all of them.
    The first batch warms them up and is not counted.
    """
    seconds = {name: [] for name in rivals}
    batch = max(len(cases) // 10, 1)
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


def report(label, seconds):
    """Print our time, and how many times as long each rival takes. Returns those ratios."""
    (_, ours), *rivals = seconds.items()
    ratios = {name: theirs / ours for name, theirs in rivals}
    cells = [f"{name} {ratio:5.1f}x" for name, ratio in ratios.items()]
    print(f"{label:<34}{ours * 1000:9.4f} ms   " + "   ".join(cells), flush=True)
    return ratios


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()}, Python {platform.python_version()}"
