"""What users wait for: each family in Python, and each command, on small and large inputs.

Usage: python benchmarks/interfaces.py. Commands are given as multiples of the time that Python
takes to start and import click.
"""

import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from timing import machine

import pgmquiz

COUNT, SAMPLE = 400, 50
SENSOR = Path(__file__).parent.parent / "examples" / "sensor.toml"


def seconds(action, *arguments, **options):
    began = time.perf_counter()
    result = action(*arguments, **options)
    return time.perf_counter() - began, result


def families():
    print(f"\nMilliseconds for each of {SAMPLE} variants; documents have hints and solutions.")
    print(f"{'':<32}generate      md     tex    json   grade")
    pgmquiz.render(pgmquiz.generate([entry.id for entry in pgmquiz.families()]))
    for entry in pgmquiz.families():
        for level in entry.levels:
            spent, manifest = seconds(pgmquiz.generate, entry.id, SAMPLE, level=level)
            times = [spent]
            for format in ("md", "tex", "json"):
                times.append(
                    seconds(pgmquiz.render, manifest, format, hints=True, solutions=True)[0]
                )
            keys = [(e, {part.id: part.answer for part in e.parts}) for e in manifest.exercises]
            times.append(sum(seconds(exercise.grade, own)[0] for exercise, own in keys))
            print(f"{entry.id:<24}{level:<8}" + "".join(f"{t * 1000 / SAMPLE:8.2f}" for t in times))


def write_inputs(folder):
    manifest = pgmquiz.generate("naive-bayes", COUNT)
    pgmquiz.export(manifest, folder / "set.json")
    for students in (400, 4000):
        rows = [
            f"s{number},{exercise.id},{part.id},0.{secrets.randbelow(1000)}"
            for number in range(students)
            for exercise in [manifest.exercises[number % COUNT]]
            for part in exercise.parts
        ]
        (folder / f"{students}.csv").write_text(
            "\n".join(["student,exercise,part,response", *rows])
        )
    for length in (500, 5000):
        link = 'nodes.x{} = {{ parents = ["x{}"], p = {{ 0 = 0.1, 1 = 0.8 }} }}'
        lines = ["nodes.x0.p = 0.5", *(link.format(i + 1, i) for i in range(length - 1))]
        (folder / f"chain{length}.toml").write_text("\n".join(lines))


def commands(folder):
    def timed(*words, runs):
        run = {"cwd": folder, "check": True, "capture_output": True}
        return median(
            seconds(subprocess.run, [sys.executable, *words], **run)[0] for _ in range(runs)
        )

    start = timed("-c", "import click", runs=15)
    print(f"\npython -c 'import click': {start * 1000:.0f} ms")
    for *words, runs in [
        ("--help", 9),
        ("list", 9),
        ("check", "0.455", "--kind", "number", "--expected", "5/11", 9),
        ("check", "1/(1+6/5)", "--kind", "number", "--expected", "5/11", 9),
        ("generate", "naive-bayes", "--solutions", 5),
        ("generate", "naive-bayes", "--solutions", "-n", "400", 3),
        ("grade", "set.json", "400.csv", 3),
        ("grade", "set.json", "4000.csv", 3),
        ("solve", str(SENSOR), "P(L=1 | F=1)", 5),
        ("solve", str(SENSOR), "P(L=1 | F=1)", "--steps", 5),
        ("solve", "chain500.toml", "P(x499=1)", 3),
        ("solve", "chain5000.toml", "P(x4999=1)", 3),
    ]:
        spent = timed("-m", "pgmquiz", *words, runs=runs)
        label = " ".join(words).replace(str(SENSOR), SENSOR.name)
        print(f"{label:<52}{spent * 1000:7.0f} ms {spent / start:6.1f}x")


if __name__ == "__main__":
    print(machine())
    families()
    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(Path(scratch))
        commands(scratch)
