"""Each format, with hints and solutions, for 2 and 20 variants of every family.

The time is for each of the 1,000 variants. Python is warm, and is never given a variant twice.
"""

from statistics import median

from processes import seconds_and_megabytes
from rows import growth, memory
from timing import fresh_seed, timed

import pgmquiz
from pgmquiz.generator.export import FORMATS

SIZES = (2, 20)


def measure(rng, folder):
    def drawn(size):
        return pgmquiz.generate("all", size, seed=fresh_seed(rng))

    def in_python(manifest, format):
        path = folder / f"{fresh_seed(rng)}.{format}"
        return timed(pgmquiz.export, manifest, path, format, hints=True, solutions=True, notify=len)

    for size in SIZES:
        pgmquiz.export(drawn(size), folder / f"{size}.json")
    count = SIZES[-1] * len(pgmquiz.families())
    for format in FORMATS:
        in_python(drawn(1), format)
        small = median(in_python(drawn(SIZES[0]), format) for _ in range(3))
        large = in_python(drawn(SIZES[1]), format)
        yield growth(f"{format}, Python", small / count, large / count)
        command = "export {0}.json --hints --solutions --format {1} -o out{0}.{1}"
        runs = (seconds_and_megabytes(command.format(size, format), folder) for size in SIZES)
        (small, _), (large, peak) = runs
        yield growth(f"{format}, command", small / count, large / count, memory(peak))
