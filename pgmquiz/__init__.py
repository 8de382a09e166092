"""Exercise generator and auto-grader for probabilistic graphical models."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.4.0"

if TYPE_CHECKING:
    from pgmquiz.bank.catalogue import families as families
    from pgmquiz.canvas.push import push_canvas as push_canvas
    from pgmquiz.classroom.building import build as build
    from pgmquiz.classroom.grading import grade as grade
    from pgmquiz.classroom.regrading import regrade as regrade
    from pgmquiz.classroom.statistics import stats as stats
    from pgmquiz.generator.audit import audit as audit
    from pgmquiz.generator.engine import generate as generate
    from pgmquiz.generator.export import export as export
    from pgmquiz.generator.export import render as render
    from pgmquiz.generator.own.customs import customised as customised
    from pgmquiz.generator.steps import steps as steps
    from pgmquiz.grader.check import check as check
    from pgmquiz.grader.manifest import Manifest as Manifest
    from pgmquiz.grader.manifest import load as load
    from pgmquiz.solver.files import load_model as load_model
    from pgmquiz.solver.models import BayesNet as BayesNet
    from pgmquiz.solver.models import RandomField as RandomField
    from pgmquiz.solver.queries import solve as solve
else:
    # Each name is imported on first use, so marking an answer does not load the generator.
    _HOMES = {
        "BayesNet": "solver.models",
        "Manifest": "grader.manifest",
        "RandomField": "solver.models",
        "audit": "generator.audit",
        "build": "classroom.building",
        "check": "grader.check",
        "customised": "generator.own.customs",
        "export": "generator.export",
        "families": "bank.catalogue",
        "generate": "generator.engine",
        "grade": "classroom.grading",
        "load": "grader.manifest",
        "load_model": "solver.files",
        "push_canvas": "canvas.push",
        "regrade": "classroom.regrading",
        "render": "generator.export",
        "solve": "solver.queries",
        "stats": "classroom.statistics",
        "steps": "generator.steps",
    }
    __all__ = list(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'pgmquiz' has no attribute '{name}'")
        globals()[name] = getattr(import_module(f"pgmquiz.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *_HOMES})
