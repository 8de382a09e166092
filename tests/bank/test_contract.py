"""What every family promises, at every level, over many seeds.

PGMQUIZ_VARIANTS sets how many variants of each level are read closely.
"""

import pytest
from support import DATA, FAMILIES, FAMILY_LEVELS, variants

import pgmquiz
from pgmquiz.bank.catalogue import LEVELS, select
from pgmquiz.bank.mistakes import catalogued
from pgmquiz.generator.blemishes import blemishes
from pgmquiz.generator.contract import MOST_FOR_GUESSING, faults
from pgmquiz.generator.conventions import conventional
from pgmquiz.generator.drawing import Order, accepted_draws
from pgmquiz.generator.guessing import best_fixed_score


@pytest.mark.parametrize(
    "text",
    [
        "It is seen $1$ times.",
        "Take a umbrella.",
        "The parents are .",
        "The node x1 and table_size.",
        "$3 + -3$",
        "$0.30000000000000004$",
        "$1/3 = 0.333$",
        r"$1/4 \approx 0.25$",
        r"$$x = 0.2 \cdot 0.3 = \mathbf{0.6}.$$",
        r"$2/3 \approx 0.666$",
        r"$e^{2} \approx 7.398$",
        r"$p = 2/3 = \mathbf{2/3}$",
        "$a < b$",
        "It costs $5.",
        "It costs $5,\nor $6.",
        r"$\psi(s1)$",
        "The answer is True.",
        "$p(A=None)$",
        "$p = 11/1$",
        "$p = 0.1/1$",
        r"$p = \frac{3}{1}$",
    ],
)
def test_the_blemish_detector_detects(text):
    assert blemishes(text)


@pytest.mark.parametrize(
    "text",
    [
        r"| \$5 | \<b\> | a\_b | $0.3$ |",
        r"So $p(A={<}\text{5} \mid B=\$\text{10}) = 0.2$ and $C=\text{5}\%$.",
        r"$\psi_{s1}(s, x_1)$",
        r"$p(A=\text{None}) = 1/1 = 1$, and $0/1 = 0$.",
        r"$\frac{1}{1} \cdot \frac{2/3}{1}$",
    ],
)
def test_states_subscripts_and_shares_of_one_case_are_no_blemish(text):
    assert blemishes(text) == []


@pytest.mark.parametrize(("family", "level"), FAMILY_LEVELS)
def test_contract(family, level):
    assert not faults(variants(family, level).exercises)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_class_of_400_gets_different_problems_that_guessing_does_not_pass(family):
    # Wording takes longest, so only a part of the class is worded.
    [entry], models = select([family]), set()
    for index in range(400):
        draws = accepted_draws(entry.load(), Order("medium", "bare", "class", f"{family}/{index}"))
        models.add(next(own.model for own in draws if own.model not in models))
    exercises = pgmquiz.generate(family, 80, seed="class").exercises
    assert best_fixed_score(exercises) <= MOST_FOR_GUESSING
    titles = {exercise.title for exercise in exercises}
    assert len(titles) == 1 or len(titles) >= 8, "a family with stories needs eight"


def test_every_named_mistake_is_used_by_some_family():
    values = catalogued()
    named = [value.id for value in values]
    exercises = [e for case in FAMILY_LEVELS for e in variants(*case, count=8).exercises]
    planted = pgmquiz.generate("all", 12, seed="tests", mode="find-error").exercises
    # Two mistakes need shared tables or a tree, which only an instructor's network has.
    own = {"names": "count-parameters", "seed": "tests", "level": "hard", "notify": len}
    planted += pgmquiz.generate(model="A->B", mode="find-error", **own).exercises
    exercises += pgmquiz.generate(model=DATA / "models/repeated_tables.toml", **own).exercises
    # Others are mistakes only under a course's conventions.
    names = ["classification", "mutual-information"]
    for course in (
        {"variance": "n-1", "log_base": 10, "smooth_class_shares": True},
        {"smooth_class_shares": False},
    ):
        with pgmquiz.customised(course):
            exercises += [
                e
                for level in LEVELS
                for e in pgmquiz.generate(names, 2, seed=1, level=level).exercises
            ]
    shown = "".join(exercise.solution for exercise in planted)
    used = {m.id for e in (*exercises, *planted) for part in e.parts for m in part.mistakes}
    used |= {value.id for value in values if conventional(value.feedback) in shown}
    assert set(named) == used


def test_descendants_decide_a_quarter_of_hard_verdicts():
    parts = [part for e in variants("d-separation", "hard", 200).exercises for part in e.parts]
    assert sum(part.mistakes[0].id == "ignore-descendants" for part in parts) >= len(parts) / 4
