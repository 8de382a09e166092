"""The wording of a working's steps and of their reasons, from templates/working/."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from pgmquiz.bank.working import Step
from pgmquiz.generator import notation
from pgmquiz.generator.prose import render_block
from pgmquiz.grader.formula import Formula

_SIGNS = {"sum": " + ", "difference": " - ", "product": r" \cdot "}


def worded_step(step: Step) -> str:
    """The block sees `value`, and each calculation as `worked` and again `in_fractions`."""
    file, name = step.kind.split(".")
    pairs = list(zip(step.formulas, step.value, strict=True)) if step.formulas else []
    return render_block(
        f"working/{file}",
        f"step_{name}",
        **step.facts,
        value=step.value,
        worked=[_worked(formula, value, notation.number) for formula, value in pairs],
        in_fractions=[_worked(formula, value, notation.fraction) for formula, value in pairs],
    )


def worded_steps(steps: Sequence[Step]) -> str:
    return "\n".join(f"- *Step {step.number}.* {worded_step(step)}" for step in steps)


def reason(reason_id: str) -> str:
    file, name = reason_id.split(".")
    return render_block(f"working/{file}", "false_reason" if name == "false" else f"reason_{name}")


def rebuttal(reason_id: str) -> str:
    return render_block(f"working/{reason_id.split('.')[0]}", "rebuttal")


def _worked(formula: Formula, value: Fraction, style: Any) -> str:
    calculation, result = _latex(formula, style), style(value)
    return result if calculation == result else f"{calculation} = {result}"


def _latex(formula: Formula | str, style: Any, within: str = "") -> str:
    if isinstance(formula, str):
        text = str(style(Fraction(formula)))
        return (
            f"({text})"
            if within and (text[0] == "-" or (within == "product" and "/" in text))
            else text
        )
    if len(formula.args) == 1:
        return _latex(formula.args[0], style, within)
    if formula.op == "quotient":
        top, bottom = (_latex(own, style) for own in formula.args)
        return f"{top}/{bottom}" if (top + bottom).isdecimal() else rf"\frac{{{top}}}{{{bottom}}}"
    first, *rest = formula.args
    pieces = [_latex(first, style, "product" * (formula.op == "product"))]
    text = _SIGNS[formula.op].join(pieces + [_latex(own, style, formula.op) for own in rest])
    needs_brackets = formula.op != "product" and within in ("product", "difference")
    return f"({text})" if needs_brackets else text
