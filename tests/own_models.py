"""Instructors' models of many shapes, and the check that every family gets on each of them."""

import pytest
from support import DATA

import pgmquiz
from pgmquiz.bank.catalogue import select
from pgmquiz.generator.blemishes import blemishes, states_like_python, texts
from pgmquiz.generator.contract import faults
from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.own.model_file import read_material

MODELS = DATA / "models"
DIRECTED = {
    **{name: MODELS / f"{name}.toml" for name in ("ranges", "named", "zeros")},
    "bif": DATA / "sensor.bif",
    "pair": "A->B",
    "chain": "A->B->C",
    "collider": "A->C<-B",
    "large": "A->C, B->C, B->D, C->E, D->E, D->F, E->G, F->G, F->H, G->J, K->J, A->E",
}
UNDIRECTED = {
    "field": MODELS / "field.toml",
    "edge": "A--B",
    "ring": "x1--x2--x3--x4--x1",
    "apart": "A--B--C, D--E, F",
    "mesh": "A--B--C--A, C--D--E--C, B--D, E--F--G, G--H",
}


def check_family(family, model, level, refusal=None, count=4):
    """Its variants keep the contract and tell the story, or it is refused in the given words."""
    if refusal:
        with pytest.raises(GeneratorError, match=refusal):
            pgmquiz.generate(family, model=model, level=level, seed=0)
        return
    exercises = [
        pgmquiz.generate(family, model=model, level=level, seed=seed, notify=len).exercises[0]
        for seed in range(count)
    ]
    material = read_material(model)
    assert [own for own in faults(exercises) if not own.startswith("no mistake")] == []
    for exercise in exercises:
        assert material.story.split("\n")[0] in exercise.statement
        assert material.title in ("", exercise.title)
    for mode in set(select([family])[0].load().modes) - {"bare"}:
        manifest = pgmquiz.generate(family, model=model, level=level, seed=0, mode=mode, notify=len)
        [exercise] = manifest.exercises
        states = states_like_python(exercise)
        assert not [own for text in texts(exercise) for own in blemishes(text, states)]


def posed(folder, family, text, **options):
    """The one variant of a model file with this text, and the warnings that came with it."""
    path, warnings = folder / "model.toml", []
    path.write_text(text, "utf-8")
    options = {"seed": 0, "notify": warnings.append} | options
    return pgmquiz.generate(family, model=path, **options).exercises[0], warnings
