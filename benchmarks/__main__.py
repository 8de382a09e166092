"""Every benchmark, each ranked with its slowest case first: python benchmarks [SECTION...].

The exit status is 1 if a figure misses its bound. docs/performance.md says what each needs.
"""

import os
import secrets
from concurrent.futures import ProcessPoolExecutor

import click
from timing import machine, measured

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
        # A process of its own, so that no section pays for what another left in memory.
        with ProcessPoolExecutor(1) as process:
            rows = process.submit(measured, section, seed).result()
        print(*sorted(rows, key=lambda row: -row.seconds), sep="\n", flush=True)
        missed += [row for row in rows if not all(ratio.is_met for ratio in row.ratios)]
    print(f"\n== {len(missed)} missed a bound", *missed, sep="\n")
    raise SystemExit(bool(missed))


if __name__ == "__main__":
    main()
