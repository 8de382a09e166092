"""Random text for every kind. For a long run: python tests/fuzzing.py SECONDS [SEED]."""

import json
import sys
import time
from itertools import count
from pathlib import Path
from random import Random

import pgmquiz

KEYS = {
    "number": "5/11",
    "integer": "1023",
    "boolean": "no",
    "choice": "B",
    "multiple_choice": "A, C",
    "matching": "1-B, 2-A, 3-C",
    "set": "{x1, x3, x6}",
    "set_of_sets": "{{A, B, C}, {C, D}}",
    "arrows": "A->C, B->C",
    "ordering": "A, B, C",
    "factorization": "P(A)P(B)P(C|A,B)",
    "vector": "[5/11, 6/11]",
    "table": "[[1/2, 1/2], [1/4, 3/4]]",
    "grid": "BW/WW",
    "expression": "k^n - 1 + ln(k)",
}
OTHER_KEYS = [("factorization", "(1/Z) psi(A,B) psi(B,C)"), ("arrows", "A-B"), ("set", "{}")]
PIECES = [
    *"0123456789+-*/^().,;:%= {}[]|_<>&'\"\\$\n?ABCWPZxnke",
    *"½²₁−×→π∅ψ∝≈√٣①\u200b\ue100\x00\ud800İß",
    *["ln", "exp", "sqrt", "log2", r"\frac", r"\overline{3}", r"\text{", "e-", "99", "e999", "->"],
    *[" or ", " and ", " not ", "none", "no path", "yes", " is ", " because ", "psi", "1/Z", "P("],
]
_CASES = (Path(__file__).parent / "data" / "typed-answers.jsonl").read_text("utf-8").splitlines()
SAMPLES = [json.loads(case)["response"] for case in _CASES]


def random_text(rng, key):
    def noise(most):
        return "".join(rng.choices(PIECES, k=rng.randint(0, most)))

    style = rng.random()
    if style < 0.2:
        return noise(rng.choice([4, 30]))
    if style < 0.3:  # long and repetitive, which is what makes a pattern backtrack
        return (noise(3) + noise(4) * 500)[: rng.choice([60, 495])] + noise(2)
    text = rng.choice([key, key, rng.choice(SAMPLES)])
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(text))
        patch = rng.choice([noise(2), noise(1), text[rng.randint(0, len(text)) :]])
        text = text[:start] + patch + text[start + rng.randint(0, 2) :]
    return text


def trials(seed):
    """An endless stream of texts, each with its kind, its key and the result of marking it."""
    rng, keys = Random(seed), [*KEYS.items(), *OTHER_KEYS]
    for _ in count():
        kind, key = rng.choice(keys)
        text = random_text(rng, key)
        try:
            yield kind, key, text, pgmquiz.check(text, kind=kind, expected=key)
        except Exception as error:
            error.add_note(f"{kind}, key {key!r}, text {text!r}")
            raise


if __name__ == "__main__":
    deadline, slowest, before = time.monotonic() + float(sys.argv[1]), (0.0,), time.process_time()
    for number, (kind, _, text, _) in enumerate(trials(sys.argv[-1]), start=1):
        now = time.process_time()
        if number > 200:  # past the loading of modules
            slowest = max(slowest, (now - before, kind, text))
        before = now
        if time.monotonic() > deadline:
            break
    print(f"{number:,} texts; the slowest took {slowest[0] * 1000:.0f} ms: {slowest[1:]!a}")
