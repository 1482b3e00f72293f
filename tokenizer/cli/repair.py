from pathlib import Path

import click

from tokenizer.cli import common
from tokenizer.cli.check import print_heading, repair_command
from tokenizer.diagnostics import repair as repairing
from tokenizer.diagnostics.rules import RULES
from tokenizer.errors import InputError, brief, counted
from tokenizer.formats.writing import inexact
from tokenizer.showing import printable


@click.command()
@common.source_argument
@common.output_option
@click.option("--unsafe", is_flag=True, help="Also apply fixes that may change a token's id or a text's ids.")
@click.option("--rule", "rules", multiple=True, metavar="NAME", help="Fix only what this rule finds. May be repeated.")
@common.assume_option
def repair(
    source: tuple[str, ...], output: Path, unsafe: bool, rules: tuple[str, ...], assume: tuple[str, ...]
) -> None:
    """Write a repaired tokenizer.json, and say what is left. The source is never overwritten."""
    if unknown := set(rules) - {rule.name for rule in RULES}:
        raise InputError(f"There is no rule {brief(min(unknown))}. Use a name that check prints in brackets.")
    with common.progress_bar() as progress:
        progress(0, "Reading the files")
        spec = common.read_spec(source, assume)
        result = repairing.repair(spec, repairing.choosing(unsafe, rules), progress)
    common.save(result.spec, output, source)
    for warning in inexact(spec):
        common.remark(f"warning: {warning}")

    screen = common.console()
    for finding in result.fixed:
        screen.print(printable(f"fixed[{finding.rule.name}] {finding.fix and finding.fix.summary}"), style="green")
    left = [*result.lost, *(finding for finding in result.remaining.findings if finding.severity != "note")]
    for finding in left:
        print_heading(finding)
        advice = f"{finding.fix.summary} ({repair_command(finding)})" if finding.fix else finding.rule.remedy
        screen.print(printable(f"  {finding.rule.remedy if finding.lasting else advice}"))
    summary = f"Wrote {output}: {counted(len(result.fixed), 'fix', 'fixes')}, {counted(len(left), 'fault')} left."
    screen.print(printable(summary), style="bold")
