"""How soon the commands start, and how they grow with ten times the input."""

import sys
from statistics import median

from inputs import chain
from processes import seconds_and_megabytes, seconds_of
from rows import Ratio, Row, growth, memory
from timing import fresh_seed

STARTS = 15
# Each with the smaller of its two sizes.
GROWING = {
    "generate naive-bayes -n {size} --solutions --seed {seed}": 400,
    "generate all -n {size} --seed {seed} -o set.json": 5,
    "audit posterior -n {size} --level medium": 40,
    "solve {size}.toml {query}": 500,
    "solve {size}.toml {query} --steps": 100,
}


def start_up(label, command, folder, most=3):
    """Against Python with nothing but click, which takes turns with it."""
    runs = [
        (seconds_of(command, folder), seconds_of("-c 'import click'", folder, [sys.executable]))
        for _ in range(STARTS)
    ]
    ours, floor = map(median, zip(*runs, strict=True))
    return Row(label, ours, [Ratio("times import click", ours / floor, most=most)])


def measure(rng, folder):
    def run(command, size):
        model, query = chain(size, rng)
        (folder / f"{size}.toml").write_text(model)
        filled = command.format(size=size, seed=fresh_seed(rng), query=query)
        return seconds_and_megabytes(filled, folder)

    for command in ("--help", "list"):
        yield start_up(command, command, folder)
    for command in ("generate posterior --solutions", "solve A->B,C->B 'A _|_ C'"):
        yield start_up(command, command, folder, most=float("inf"))
    for command, size in GROWING.items():
        (small, _), (large, peak) = run(command, size), run(command, 10 * size)
        label = command.replace(" --seed {seed}", "").format(size=10 * size, query="P(last=1)")
        yield growth(label, small, large, memory(peak))
