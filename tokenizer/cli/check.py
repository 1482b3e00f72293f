from pathlib import Path
from typing import Any

import click
from rich.text import Text

from tokenizer.cli import common
from tokenizer.diagnostics.diagnosis import diagnose
from tokenizer.diagnostics.findings import Finding
from tokenizer.diagnostics.trial import Trial, try_corpus
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.errors import LoadError, counted
from tokenizer.formats import reading
from tokenizer.formats.sources import paths
from tokenizer.showing import opening, printable

_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold blue"}
_LINES_SHOWN = 20


@click.command()
@common.source_argument
@click.option("--corpus", type=Path, metavar="FILE", help="Also list the lines of this text that do not survive.")
@click.option("--strict", is_flag=True, help="Exit with 1 on a warning too.")
@common.assume_option
@common.json_option
def check(source: tuple[str, ...], corpus: Path | None, strict: bool, assume: tuple[str, ...], as_json: bool) -> None:
    """Find a tokenizer's faults. Exits with 1 if one is an error, and with 2 if the input cannot be read."""
    text = common.read_corpus_file(corpus) if corpus else None
    trial = None
    with common.progress_bar() as progress:
        progress(0, "Reading the files")
        name, files = paths.gather(source)
        spec = reading.read(files, name, common.overrides(assume))
        diagnosis = diagnose(spec, files, progress)
        if text is not None:
            try:
                trial = try_corpus(Tokenizer(spec), text, progress)
            except LoadError:
                common.remark("The corpus was not tried, because the tokenizer cannot run.")
    if as_json:
        lines = {"corpus": _trial_as_json(trial)} if trial else {}
        common.print_json({"findings": list(map(_as_json, diagnosis.findings)), **lines})
    else:
        for finding in diagnosis.findings:
            _print_finding(finding)
        if trial:
            _print_trial(trial)
        common.console().print(printable(f"{spec.name}: {diagnosis.summary}."), style="bold")
    if diagnosis.worst == "error" or (strict and diagnosis.worst == "warning"):
        raise SystemExit(1)


def _as_json(finding: Finding) -> dict[str, Any]:
    demonstration, fix = finding.demonstration, finding.fix
    return {
        "rule": finding.rule.name,
        "severity": finding.severity,
        "message": finding.message,
        "count": finding.count,
        "where": finding.where,
        "example": demonstration and demonstration.text,
        "outcome": demonstration and f"{demonstration.outcome} {demonstration.caveat}".strip(),
        "file": finding.file,
        "line": finding.excerpt and finding.excerpt.line,
        "library": finding.library,
        "remedy": finding.rule.remedy,
        "fix": fix and {"summary": fix.summary, "safe": fix.safe},
    }


def _trial_as_json(trial: Trial) -> dict[str, Any]:
    lines = [{"line": line.number, **line.trouble._asdict()} for line in trial.lines]
    return {"lines": trial.total, "troubled": trial.counts.total(), "troubles": lines}


def print_heading(finding: Finding) -> None:
    heading = (f"{finding.severity}[{finding.rule.name}]", _STYLES[finding.severity])
    common.console().print(Text.assemble(heading, " ", printable(finding.message)))


def _print_finding(finding: Finding) -> None:
    screen = common.console()

    def row(name: str, value: str) -> None:
        if value:
            screen.print(Text.assemble((f"  {name:<9}", "dim"), printable(value)))

    print_heading(finding)
    row("where", finding.place)
    for line in finding.excerpt.text.split("\n") if finding.excerpt else ():
        row("", line)
    if demonstration := finding.demonstration:
        row("input", opening(demonstration.text))
        row("result", f"{demonstration.outcome} {demonstration.caveat}".strip())
    row("library", finding.library)
    row("remedy", finding.rule.remedy)
    if fix := finding.fix:
        row("fix", f"{fix.summary} ({repair_command(finding)})")
    screen.print()


def repair_command(finding: Finding) -> str:
    command = "repair --unsafe" if finding.fix and not finding.fix.safe else "repair"
    return f"{command} --rule {finding.rule.name}" if finding.severity == "note" else command


def _print_trial(trial: Trial) -> None:
    screen = common.console()
    share = f"{trial.counts.total():,} of {counted(trial.tried, 'line')}"
    screen.print(f"Corpus: {share} with text do not come back.", style="bold")
    for (problem, stage), count in trial.counts.most_common():
        screen.print(printable(f"  {count:>7,}  {problem} ({stage})"))
    for number, _, (problem, stage, detail) in trial.lines[:_LINES_SHOWN]:
        screen.print(printable(f"  line {number}: {problem} ({stage}): {detail}"))
    screen.print()
