"""A variant of `posterior`, from the draw to the file, against R/exams.

It needs Rscript with the packages exams and igraph, pandoc and pdflatex. The sides take turns, and
never see a seed twice. They are timed warm, and as whole commands, which start from nothing.
"""

import subprocess
import time
from pathlib import Path
from statistics import median

from processes import seconds_of
from rows import against_rivals
from timing import fresh_seed, timed

import pgmquiz

EXERCISE = Path(__file__).with_name("posterior.Rmd").resolve()
ROUNDS = 5
# The format, the variants in a round, the least ratio, and the call that R/exams needs.
JOBS = [
    ("moodle", 50, 30, "exams2moodle(exercise, n = %d, dir = '.')"),
    ("canvas", 50, 10, "exams2canvas(exercise, n = %d, dir = '.')"),
    ("html", 50, 0, "exams2html(exercise, n = %d, dir = '.')"),
    ("pdf", 10, 10, "exams2pdf(exercise, n = %d, dir = '.', template = 'solution')"),
]
SHEETS = ("html", "pdf")  # a file for each variant, as R/exams writes them


def ours(format, count, rng, folder):
    began = time.perf_counter()
    for number, size in enumerate([1] * count if format in SHEETS else [count]):
        manifest = pgmquiz.generate("posterior", size, seed=fresh_seed(rng))
        path = folder / f"{number}.{format}"
        pgmquiz.export(manifest, path, format, hints=True, solutions=True, notify=len)
    return (time.perf_counter() - began) / count


def in_r(code, folder):
    words = ["Rscript", "-e", f"library(exams); exercise <- commandArgs(TRUE); {code}", EXERCISE]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True).stdout


def theirs(call, count, folder):
    code = f"invisible({call % 1}); cat('\\n', system.time({call % count})[['elapsed']])"
    return float(in_r(code, folder).split()[-1]) / count


def measure(rng, folder):
    for format, count, least, call in JOBS:
        ours(format, count, rng, folder)
        rounds = [
            (ours(format, count, rng, folder), theirs(call, count, folder)) for _ in range(ROUNDS)
        ]
        own, rival = map(median, zip(*rounds, strict=True))
        yield against_rivals(format, {"ours": own, "R/exams": rival}, {"R/exams": least})
    format, *_, call = JOBS[0]
    for count in (1, 50, 400):
        words = f"generate posterior -n {count} --seed {fresh_seed(rng)} --format {format} -o q.xml"
        seconds = {"ours": seconds_of(words, folder), "R/exams": timed(in_r, call % count, folder)}
        yield against_rivals(f"{format}, the whole command for {count}", seconds)
