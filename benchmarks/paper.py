"""Printing the assignment that `pgmquiz init` writes, for 1,000 students."""

from inputs import write_roster
from processes import seconds_and_megabytes, seconds_of
from rows import Row, memory


def measure(_, folder):
    seconds_of("init", folder)
    write_roster(folder / "roster.csv", 1000)
    for command in (
        "build hw1.toml --roster roster.csv --format pdf -o hw1",
        "export hw1 -o a.pdf",
    ):
        seconds, peak = seconds_and_megabytes(command, folder)
        yield Row(f"{command.split()[0]} as PDF", seconds, [memory(peak)])
