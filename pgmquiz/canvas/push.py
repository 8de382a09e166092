"""Sending a manifest to a course in Canvas, as a quiz that is left unpublished."""

import os
import warnings
from contextlib import closing
from os import PathLike
from typing import NamedTuple

from pgmquiz.canvas.client import TOKEN_VARIABLE, Canvas, PushError, site_address
from pgmquiz.canvas.sending import ClassicSender, NewQuizzesSender
from pgmquiz.classroom.workers import Progress
from pgmquiz.generator.export import Notify
from pgmquiz.generator.export.lms import canvas_classic, canvas_new_quizzes
from pgmquiz.generator.export.lms.canvas_markup import shown_in
from pgmquiz.generator.export.lms.canvas_quiz import CanvasQuiz, Conversion, losses_by_drawing
from pgmquiz.generator.export.sheet import Request
from pgmquiz.grader.manifest import Manifest, load


class Pushed(NamedTuple):
    """`links` lead to the quizzes, in the order of their `titles`. A dry run has none."""

    titles: tuple[str, ...]
    questions: int
    figures: int
    links: tuple[str, ...] = ()


def push_canvas(
    manifest: Manifest | str | PathLike[str],
    url: str,
    course: int,
    *,
    new_quizzes: bool = False,
    versions: int | None = None,
    hints: bool = False,
    dry_run: bool = False,
    notify: Notify = warnings.warn,
    progress: Progress = lambda steps, *_: steps,
) -> Pushed:
    """Make the quiz, or complete the one that an earlier call began. The token is CANVAS_TOKEN.

    With `new_quizzes`, each of the first `versions` gets a quiz. A `dry_run` sends nothing.
    """
    site = site_address(url)
    conversion = Conversion(Request(_loaded(manifest), hints))
    quizzes = (_versions if new_quizzes else _drawn)(conversion, versions, notify)
    items = [item for quiz in quizzes for item in quiz.items]
    pictures = shown_in((html for item in items for html in item.shown), conversion.pictures)
    planned = Pushed(tuple(own.title for own in quizzes), len(items), len(pictures))
    if dry_run:
        return planned
    bodies = [
        (canvas_new_quizzes if new_quizzes else canvas_classic).bodies(own) for own in quizzes
    ]
    with closing(Canvas(site, os.environ.get(TOKEN_VARIABLE, "").strip())) as canvas:
        sender = (NewQuizzesSender if new_quizzes else ClassicSender)(canvas, int(course), bodies)
        for title in sender.namesakes():
            notify(f"the course has another quiz called '{title}', which is left as it is")
        for _ in progress(sender.send(pictures), len(pictures) + len(items), "Sending"):
            pass
        return planned._replace(links=sender.links())


def _loaded(manifest: Manifest | str | PathLike[str]) -> Manifest:
    return manifest if isinstance(manifest, Manifest) else load(manifest)


def _drawn(conversion: Conversion, count: int | None, notify: Notify) -> list[CanvasQuiz]:
    if count is not None:
        raise PushError("a classic quiz draws from all variants; --versions needs --new-quizzes")
    quiz = conversion.drawn()
    for notice in conversion.notices(*losses_by_drawing(conversion), *canvas_classic.losses(quiz)):
        notify(notice)
    return [quiz]


def _versions(conversion: Conversion, count: int | None, notify: Notify) -> list[CanvasQuiz]:
    every = conversion.versions()
    if count is None and len(every) > canvas_new_quizzes.MOST_VERSIONS:
        raise PushError(
            f"New Quizzes cannot draw at random, so this would make {len(every)} quizzes; say "
            "how many you want with --versions, or send a classic quiz"
        )
    if count is not None and not 1 <= count <= len(every):
        raise PushError(f"--versions must be from 1 to {len(every)} for this manifest")
    kept = every[:count]
    for notice in conversion.notices(*canvas_new_quizzes.losses(len(kept), len(every))):
        notify(notice)
    return kept
