"""A class's commands for 4,000 students, and their growth from 400.

The assignment is the one that `pgmquiz init` writes.
"""

from inputs import write_responses, write_roster
from processes import seconds_and_megabytes, seconds_of
from rows import growth, memory

SIZES = (400, 4000)
COMMANDS = {
    "build": "build hw1.toml --roster roster.csv -o hw1",
    "build again with ten newcomers": "build hw1.toml --roster late.csv -o hw1",
    "grade": "grade hw1 responses.csv -o results",
    "regrade": "regrade hw1 results --problem naive-bayes --tolerance 1% --apply",
    "stats": "stats hw1 results",
}


def term(size, rng, folder):
    seconds_of(f"init {size}", folder)
    folder, measured = folder / str(size), {}
    write_roster(folder / "roster.csv", size)
    write_roster(folder / "late.csv", size + 10)
    for label, command in COMMANDS.items():
        if label == "grade":
            write_responses(folder / "hw1", folder / "responses.csv", rng)
        measured[label] = seconds_and_megabytes(command, folder)
    return measured


def measure(rng, folder):
    small, large = (term(size, rng, folder) for size in SIZES)
    for label, (seconds, peak) in large.items():
        yield growth(label, small[label][0], seconds, memory(peak))
