"""The command that reports on the bank itself."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

import pgmquiz
from pgmquiz.bank.catalogue import LEVELS

if TYPE_CHECKING:
    from pgmquiz.generator.audit import Audit
    from pgmquiz.grader.exercise import Level


@click.command()
@click.argument("names", metavar="[FAMILY_OR_TOPIC]...", nargs=-1)
@click.option("-n", "count", metavar="N", default=400, help="Draws at each level.  [default: 400]")
@click.option("--seed", metavar="S", default="audit", help="Any text, for other draws.")
@click.option(
    "--level", type=click.Choice(LEVELS, case_sensitive=False), help="Audit only this level."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def audit(
    names: tuple[str, ...], count: int, seed: str, level: "Level | None", as_json: bool
) -> None:
    """Measure the variety, balance and guessability of families, by default of all.

    \b
    Example:
      pgmquiz audit d-separation --level hard
    """
    audits = pgmquiz.audit(names or "all", count, seed=seed, levels=[level] if level else LEVELS)
    if as_json:
        click.echo(json.dumps(list(map(asdict, audits)), indent=2))
    else:
        for own in audits:
            click.echo(_report(own))


def _report(audit: "Audit") -> str:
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
    ]
    lines = (f"  {label:19}{text}" for label, text in rows)
    return "\n".join([f"{audit.family}, {audit.level}", *lines, ""])
