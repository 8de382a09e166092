"""Every benchmark, each ranked with its slowest case first: python benchmarks [SECTION...].

The exit status is 1 if a figure misses its bound. docs/performance.md says what each needs.
"""

import os
import random
import secrets
import tempfile
from importlib import import_module
from pathlib import Path

import click
from timing import machine

SECTIONS = (
    *("families", "formats", "kinds", "commands", "classroom", "paper", "routes"),
    *("inference", "checking", "documents", "service"),
)


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
@click.option("--seed", default=secrets.token_hex(4), help="By default every run has new inputs.")
def main(sections, seed):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
    print(f"Seed {seed}. {machine()}.")
    missed = []
    for section in sections or SECTIONS:
        module = import_module(section)
        print(f"\n== {section}: {module.__doc__.splitlines()[0]}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            rows = list(module.measure(random.Random(f"{seed} {section}"), Path(folder)))
        print(*sorted(rows, key=lambda row: -row.seconds), sep="\n", flush=True)
        missed += [row for row in rows if not all(ratio.is_met for ratio in row.ratios)]
    print(f"\n== {len(missed)} missed a bound", *missed, sep="\n")
    raise SystemExit(bool(missed))


if __name__ == "__main__":
    main()
