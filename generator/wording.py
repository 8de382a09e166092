"""Wording an accepted problem with its family's template, as a stored exercise."""

from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from hashlib import blake2b
from typing import Any

import msgspec
from jinja2.runtime import Context

from pgmquiz.bank.catalogue import Entry
from pgmquiz.bank.family import Problem
from pgmquiz.bank.modes import Task
from pgmquiz.bank.own.material import Material
from pgmquiz.bank.parts import Ask, Choice, YesNo
from pgmquiz.bank.parts.choices import WithOptions
from pgmquiz.bank.parts.numbers import Numeric
from pgmquiz.generator.conventions import conventional
from pgmquiz.generator.descriptions import description
from pgmquiz.generator.drawing import Draw
from pgmquiz.generator.escaping import markdown_paragraphs, markdown_text
from pgmquiz.generator.jinja import OVERRIDES
from pgmquiz.generator.keys import printed_key
from pgmquiz.generator.notices import notice
from pgmquiz.generator.own.written import check_text, is_foreign, missing_block
from pgmquiz.generator.prose import Blocks, blocks_of, context_for, plugin_blocks, show, tidy
from pgmquiz.generator.working import reason, walk_block, worded_step, worded_steps
from pgmquiz.grader.exercise import Exercise, Level, Mode, part_letter
from pgmquiz.grader.kinds import AnyPart
from pgmquiz.grader.kinds.part import Mistake


def word(entry: Entry, level: Level, mode: Mode, draw: Draw) -> Exercise:
    material = draw.material
    givens = draw.scene if isinstance(draw.scene, Mapping) else vars(draw.scene)
    told = partial(_told, material) if material else None
    blocks = plugin_blocks(entry.plugin) if entry.plugin else blocks_of(entry.path, OVERRIDES.get())
    own = _Page(blocks, {**givens, "own_story": told}, draw.problem)
    page = _task_page(own, mode, draw.task) if draw.task else own
    statement = page.block("statement")
    is_worked = mode == "worked"
    parts = tuple(page.part(ask, 0 if is_worked else ask.points) for ask in page.problem.parts)
    # The id comes from what the student sees, so an answer can be tied to its very variant.
    seen = msgspec.json.encode([statement, [(p.prompt, getattr(p, "options", 0)) for p in parts]])
    return Exercise(
        id=f"{entry.id}-{blake2b(seen, digest_size=5).hexdigest()}",
        family=entry.id,
        revision=entry.load().revision,
        level=level,
        mode=mode,
        title=(material and material.title) or own.block("title", otherwise=entry.title),
        statement=statement,
        notice="" if is_worked else notice(page.problem.parts, page.letters),
        parts=parts,
        hints=(*map(page.block, ("hint_nudge", "hint_rule", "hint_numbers")), page.results()),
        solution=page.solution(),
        figures=own.shown_figures,
    )


def _told(
    material: Material, nodes: Iterable[str], states: bool = True, as_listed: bool = False
) -> str:
    """The instructor's story, and what these nodes and their states stand for.

    They go in the order of the file, or `as_listed` where that order would give an answer away.
    """
    shown = list(nodes if as_listed else filter(set(nodes).__contains__, material.outline.states))
    labels = {n: material.labels[n].removesuffix(".") for n in shown if n in material.labels}
    return show(
        "own_story",
        story=markdown_paragraphs(material.story),
        nodes=shown,
        labels={node: markdown_text(label) for node, label in labels.items()},
        states={node: material.outline.states[node] for node in shown} if states else {},
    )


def _task_page(own: _Page, mode: Mode, task: Task) -> _Page:
    """The family's statement, with a task on its working in place of its parts."""
    facts = {
        "statement": own.block("statement"),
        "goals": {ask.id: own.goal(ask) for ask in own.problem.parts if ask.id in task.results},
        "steps": task.steps,
        "right_steps": task.right_steps,
        **{helper.__name__: helper for helper in (worded_step, worded_steps, reason, walk_block)},
    }
    blocks = blocks_of(f"modes/{mode.replace('-', '_')}", OVERRIDES.get())
    return _Page(blocks, facts, Problem(task.parts, identity=()))


class _Page:
    """One problem and its template, whose blocks are rendered one at a time."""

    def __init__(self, blocks: Blocks, givens: Mapping[str, Any], problem: Problem) -> None:
        self.blocks = blocks
        self.problem = problem
        self.letters = {ask.id: f"({part_letter(i)})" for i, ask in enumerate(problem.parts)}
        self.keys = {own for ask in problem.parts for own in _contents(ask, ask.value)}
        self.printed = {ask.id: printed_key(ask) for ask in problem.parts}
        self.shown_figures: dict[str, Any] = {}
        self.facts = {
            **givens,
            **problem.facts,
            "parts": {ask.id: ask for ask in problem.parts},
            "letter": self.letters,
            "figure": self.figure,
        }
        self.context = self._context()
        self.part_contexts = {
            ask.id: self._context(
                **ask.facts,
                part=ask,
                answer=self.printed[ask.id].bold,
                stated_answer=self.printed[ask.id].bold_in_prose,
            )
            for ask in problem.parts
        }

    def _context(self, **facts: Any) -> Context:
        return context_for(self.blocks, self.facts | facts)

    def block(self, name: str, context: Context | None = None, otherwise: str | None = None) -> str:
        name = name.replace("-", "_")
        if name not in self.blocks and otherwise is not None:
            return conventional(otherwise)
        if name not in self.blocks:
            raise missing_block(name, self.blocks)
        write = self.blocks[name][0]
        text = conventional(tidy("".join(write(context or self.context))))
        if is_foreign(write):
            check_text(text, name, write)
        return text

    def figure(self, name: str, caption: str = "") -> str:
        figure = msgspec.structs.replace(self.problem.figures[name], caption=caption)
        self.shown_figures[name] = figure
        return f"![{description(figure)}](figure:{name})"

    def goal(self, ask: Ask[Any]) -> str:
        """A part's question where it stands alone. Its prompt may lean on the parts before it."""
        name, context = ask.block or ask.id, self.part_contexts[ask.id]
        return self.block(f"goal_{name}", context, otherwise=self.block(f"ask_{name}", context))

    def part(self, ask: Ask[Any], points: int) -> AnyPart:
        name, context = ask.block or ask.id, self.part_contexts[ask.id]
        fields: dict[str, Any] = {}
        if isinstance(ask, WithOptions):
            contexts = [self._context(**ask.facts, option=option) for option in ask.options]
            fields["option_texts"] = [self.block(f"option_{name}", own) for own in contexts]
        return ask.stored(
            id=ask.id,
            prompt=self.block(f"ask_{name}", context),
            points=points,
            answer=ask.typed(ask.value),
            also=tuple(map(ask.typed, ask.also)),
            mistakes=tuple(
                Mistake(
                    mistake.id,
                    ask.typed(wrong),
                    self.block(f"mistake_{mistake.id}", context, otherwise=mistake.feedback),
                    # Naming a wrong answer that is another part's key would give that key away.
                    safe=mistake.safe
                    and not isinstance(ask, YesNo | Choice)
                    and self.keys.isdisjoint(_contents(ask, wrong)),
                )
                for mistake, wrong in ask.diagnosable().items()
            ),
            follows=ask.followed(),
            log_base=self.problem.log.name,
            **fields,
        )

    def results(self) -> str:
        answers = [
            (self.letters[a.id], self.printed[a.id].in_prose, a.has_other_keys)
            for a in self.problem.parts
        ]
        return conventional(tidy(show("results", answers=answers)))

    def solution(self) -> str:
        steps = [(self.letters[ask.id], self._solved(ask)) for ask in self.problem.parts]
        sections = {name: self.block(name) for name in ("plan", "check", "takeaway")}
        return show("solution", steps=steps, **sections)

    def _solved(self, ask: Ask[Any]) -> str:
        """A template writes "= answer", and need not know whether the key is printed rounded."""
        text = self.block(f"solve_{ask.block or ask.id}", self.part_contexts[ask.id])
        key = self.printed[ask.id]
        return text.replace(f"= {key.bold}", rf"\approx {key.bold}") if key.is_rounded else text


def _contents(ask: Ask[Any], value: Any) -> list[Hashable]:
    """An answer in a form that can be compared across parts. A vector counts entry by entry."""
    return list(ask.normal(value)) if isinstance(ask, Numeric) else [ask.normal(value)]
