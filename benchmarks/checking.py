"""Checking a numeric answer, against math-verify.

Every key and answer is new to both, and each is given both as text, so reading the key counts.
"""

from fractions import Fraction

from math_verify import parse, verify
from rows import against_rivals
from timing import race

import pgmquiz

FORMS = {
    "fraction": lambda a, b: f"{a}/{b}",
    "decimal": lambda a, b: f"{a / b:.4f}",
    "percent": lambda a, b: rf"{100 * a / b:.2f}\%",
    "LaTeX": lambda a, b: rf"\frac{{{a}}}{{{b}}}",
    "label and chain": lambda a, b: f"p = {a}/{b} = {a / b:.4f}",
    "arithmetic": lambda a, b: f"{a / 1000}/({a / 1000}+{(b - a) / 1000})",
    "with e": lambda a, b: f"1/(1+e^{{{b / a / 100:.3f}}})",
}
REFUSED = {"9^9^9^9": "9^9^9^{}", "1e999999999": "1e999999{}"}


def ours(case):
    return pgmquiz.check(case[0], kind="number", expected=case[1]).verdict


def theirs(case):
    return verify(parse(f"${case[1]}$"), parse(f"${case[0]}$"))


def measure(rng, _):
    for name, form in FORMS.items():
        pairs = [sorted(rng.sample(range(11, 1000), 2)) for _ in range(300)]
        cases = [(form(a, b), str(Fraction(a, b))) for a, b in pairs]
        # math-verify rejects several right forms, so only our own answer is held to anything.
        expected = {"correct", "incorrect"} if name == "with e" else {"correct"}
        rivals = {"pgmquiz": ours, "math-verify": theirs}
        seconds = race(rivals, cases, lambda verdict, _, ok=expected: verdict in ok)
        yield against_rivals(name, seconds, {"math-verify": 20})
    for name, form in REFUSED.items():
        cases = [(form.format(number), f"{number}/1009") for number in range(100, 400)]
        rivals = {
            "pgmquiz": ours,
            "ordinary arithmetic": lambda c: ours((f"(1+{c[1]})/(2+9)", c[1] + "0")),
        }
        seconds = race(rivals, cases, lambda verdict, _: verdict == "invalid")
        yield against_rivals(f"refusing {name}", seconds)
