"""One variant of each family at each level, drawn, confirmed and worded in Python.

The modes that add steps are timed at hard. Each figure is the middle one of five batches, which
are far apart in time, so that a busy moment on the machine spoils few.
"""

from statistics import median

from rows import Ratio, Row
from timing import fresh_seed, timed

import pgmquiz

BATCH, MOST_OF_MEDIAN = 20, 5


def measure(rng, _):
    plain = [(own.id, level, "bare") for own in pgmquiz.families() for level in own.levels]
    stepped = [
        (own.id, "hard", mode)
        for own in pgmquiz.families()
        for mode in ("explain", "find-error")
        if mode in own.load().modes
    ]

    def batch(name, level, mode, count=BATCH):
        seed = fresh_seed(rng)
        return timed(pgmquiz.generate, name, count, seed=seed, level=level, mode=mode) / count

    for case in plain + stepped:
        batch(*case, count=3)
    rounds = [{case: batch(*case) for case in plain + stepped} for _ in range(5)]
    for cases in (plain, stepped):
        seconds = {case: median(own[case] for own in rounds) for case in cases}
        usual = median(seconds.values())
        yield Row(f"the median of {len(cases)}", usual, [])
        for case, own in seconds.items():
            ratio = Ratio("times its median", own / usual, most=MOST_OF_MEDIAN)
            yield Row(" ".join(case).removesuffix(" bare"), own, [ratio])
