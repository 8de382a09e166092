"""The denoising families, on images whose answers are known from elsewhere."""

from math import e, exp

import pytest
from support import keys, variants, wrong

from pgmquiz.bank.denoising import denoising_energy, denoising_pixel, denoising_sweep
from pgmquiz.bank.family import Rejected
from pgmquiz.generator.engine import issue
from pgmquiz.solver.denoising import Denoiser, flipped, image


def verdict(exercise, part, typed):
    return exercise.grade({part: typed}).parts[part].verdict


def pixel_exercise(reading, pixel, **more):
    scene = denoising_pixel.Scene(Denoiser(reading), image(reading), pixel, **more)
    return issue("denoising-pixel", scene)


def test_image_2x2():
    candidates = image("WW/WW"), image("WW/WB")
    exercise = issue(
        "denoising-energy", denoising_energy.Scene(Denoiser("WW/WB"), candidates, True)
    )
    # The energies are -4 - 2 eta and -4 eta, which meet at 2.
    assert list(keys(exercise).values()) == ["-7", "-6", "1", "e", "2"]
    assert wrong(exercise, "energy-1") == {"pairs-twice": "-11"}
    assert wrong(exercise, "likelier") == {"climb-energy": "2"}
    assert verdict(exercise, "ratio", f"{e:.3}") == "correct"
    assert verdict(exercise, "likelier", "image 1") == "correct"
    assert keys(pixel_exercise("WW/WB", (2, 2)))["vote"] == "0.5"


def test_a_local_minimum_loses_to_a_change_of_two_pixels():
    # Of 17 pairs 4 differ, so E = -9 - 18; all white, E = -17 - 1.5 * 8.
    stuck, white = image("WBBW/WWWW/WWWW"), image("WWWW/WWWW/WWWW")
    scene = denoising_energy.Scene(Denoiser(stuck), (stuck, white), stopped=1)
    exercise = issue("denoising-energy", scene)
    assert list(keys(exercise).values()) == ["-27", "-29", "2", "exp(-2)"]
    assert wrong(exercise, "likelier") == {"local-is-global": "1"}


def test_an_image_that_is_no_local_minimum_is_not_called_one():
    scene = denoising_energy.Scene(Denoiser("WW/WB"), (image("WW/WB"), image("WW/WW")), stopped=1)
    with pytest.raises(Rejected, match="local minimum"):
        issue("denoising-energy", scene)


def test_pixel_edge():
    exercise = pixel_exercise("WBW/WBW", (1, 2))
    assert keys(exercise) == {"vote": "-0.5", "colour": "B", "cost": "1"}
    assert wrong(exercise, "colour") == {"majority-only": "A"}
    for typed in ("B", "black", "stays black", "-1"):
        assert verdict(exercise, "colour", typed) == "correct"


def test_pixel_inner():
    exercise = pixel_exercise("WWW/WBW/WBW", (2, 2), asks_chance=True, following=(3, 2))
    found = keys(exercise)
    assert (found["vote"], found["cost"], found["next"]) == ("0.5", "-1", "1.5")
    assert wrong(exercise, "next")["stale-neighbours"] == "-0.5"
    # Being told of a stale neighbour would give away that the first pixel changed.
    assert not any(mistake.safe for mistake in exercise.parts[-1].mistakes)
    assert verdict(exercise, "chance", f"{1 / (1 + exp(-1)):.3}") == "correct"
    for typed in ("W", "white", "turns white", "+1", "1"):
        assert verdict(exercise, "colour", typed) == "correct"


def test_image_4x4():
    scene = denoising_sweep.Scene(Denoiser("BBWW/WBWW/BBBW/BBWW"), (2, 1))
    exercise = issue("denoising-sweep", scene)
    found = keys(exercise)
    assert (found["start"], found["count"], found["end"]) == ("-30", "2", "-34")
    assert wrong(exercise, "start") == {"pairs-twice": "-36"}
    assert verdict(exercise, "final", "BBWW/BBWW/BBWW/BBWW") == "correct"
    frames = [own.marked for name, own in exercise.figures.items() if name.startswith("frame")]
    assert frames == [((2, 1),), ((3, 3),)]


def test_image_5x5():
    clean = image("BBWWW " * 5)
    reading = flipped(clean, [(1, 1), (1, 5), (2, 4), (3, 3)])
    exercise = issue("denoising-sweep", denoising_sweep.Scene(Denoiser(reading), (2, 3), clean))
    found = keys(exercise)
    assert (found["start"], found["count"], found["end"]) == ("-47.5", "3", "-55.5")
    assert found["first"].split(" / ")[1] == "BBBWW"
    assert verdict(exercise, "final", "BBWWW\n" * 5) == "correct"


def test_a_hard_sweep_shows_an_image_that_beats_its_stop():
    for exercise in variants("denoising-sweep", "hard").exercises:
        assert "clean" in exercise.figures
        assert set(exercise.student_view().figures) == {"reading"}
