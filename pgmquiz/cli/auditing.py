"""The command that reports on the bank itself."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

import pgmquiz
from pgmquiz.bank.catalogue import LEVELS
from pgmquiz.cli import options
from pgmquiz.cli.terminal import NEEDS_ATTENTION, printable

if TYPE_CHECKING:
    from pgmquiz.generator.audit import Audit
    from pgmquiz.grader.exercise import Level

_MOST_FAULTS = 10


@click.command()
@click.argument("names", metavar="[FAMILY_OR_TOPIC]...", type=options.NAME_OR_PATH, nargs=-1)
@click.option("-n", "count", metavar="N", default=400, help="Draws at each level.  [default: 400]")
@click.option("--seed", metavar="S", default="audit", help="Any text, for other draws.")
@click.option(
    "--level", type=click.Choice(LEVELS, case_sensitive=False), help="Audit only this level."
)
@options.model
@options.customs
@options.as_json
def audit(
    names: tuple[str, ...], count: int, level: Level | None, as_json: bool, **choices: Any
) -> None:
    """Test problem families on many random variants.

    It measures their variety, balance and guessability, and checks their keys and solutions. With
    no name it audits them all, which takes minutes. The exit status is 3 if it finds a fault.

    \b
    Example:
      pgmquiz audit d-separation --level hard -n 50
    """
    audits = []
    for own in pgmquiz.audit(names or "all", count, levels=[level] if level else LEVELS, **choices):
        audits.append(own)
        if not as_json:
            click.echo(_report(own))
    if as_json:
        click.echo(json.dumps(list(map(asdict, audits)), indent=2))
    if any(own.faults for own in audits):
        raise SystemExit(NEEDS_ATTENTION)


def _report(audit: Audit) -> str:
    counted = " (counting relabellings and stories)" * audit.counts_relabellings
    rows = [
        ("distinct problems", f"{audit.distinct_problems} in {audit.draws} draws{counted}"),
        ("distinct answers", str(audit.distinct_answers)),
        *(
            (f"verdicts in ({letter})", ", ".join(f"{a} {s:.0%}" for a, s in shares.items()))
            for letter, shares in audit.verdicts.items()
        ),
        ("best fixed guess", f"{audit.best_fixed_score:.0%} of the points"),
        ("rejected", f"{audit.rejection_rate:.0%} of attempts"),
        *(("", f"{share:5.1%}  {why}") for why, share in audit.rejections.items()),
        *(("fault", printable(fault)) for fault in audit.faults[:_MOST_FAULTS]),
        ("faults", str(len(audit.faults) or "none")),
    ]
    lines = (f"  {label:19}{text}" for label, text in rows)
    return "\n".join([f"{audit.family}, {audit.level}", *lines, ""])
