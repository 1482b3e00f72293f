import sys
from typing import Any

import click

from tokenizer import limits
from tokenizer.cli import common
from tokenizer.cli.token_line import token_line
from tokenizer.engine.steps import Step, all_steps
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.engine.trace import Trace
from tokenizer.errors import counted
from tokenizer.formats.sources.files import File, read_text
from tokenizer.inputs import parse_input
from tokenizer.showing import label, visible


@click.command()
@common.source_argument
@click.option("--text", help="The text. Without it, standard input is read, byte for byte.")
@click.option("--input", "form", type=click.Choice(["text", "hex", "bits"]), default="text", show_default=True)
@click.option("--steps", "show_steps", is_flag=True, help="List each merge.")
@common.assume_option
@common.json_option
def encode(
    source: tuple[str, ...], text: str | None, form: str, show_steps: bool, assume: tuple[str, ...], as_json: bool
) -> None:
    """Show the tokens of a text."""
    tokenizer = Tokenizer(common.read_spec(source, assume))
    trace = tokenizer.trace(_standard_input(form) if text is None else parse_input(text, form))
    common.print_notes(tokenizer.spec)
    if as_json:
        common.print_json(
            {
                "ids": trace.ids,
                "tokens": [token.text for token in trace.tokens],
                "spans": [token.span for token in trace.tokens],
                "dropped": trace.dropped,
                "steps": list(map(_step_as_json, all_steps(tokenizer, trace))),
            }
        )
        return
    if show_steps:
        for number, step in enumerate(all_steps(tokenizer, trace), 1):
            common.console().print(f"{number:>4}  {_describe(step, tokenizer)}")
    _print_tokens(tokenizer, trace)


def _standard_input(form: str) -> str | bytes:
    data = sys.stdin.buffer.read(limits.CORPUS_BYTES.most + 1)
    return data if form == "text" else parse_input(read_text(File("Standard input", data)), form)


def _step_as_json(step: Step) -> dict[str, Any]:
    left, right = (part.token for part in step.parts) if step.parts else (None, None)
    made = [node.token for node in step.made]
    return {"kind": step.kind, "word": step.word, "rank": step.rank, "left": left, "right": right, "made": made}


def _describe(step: Step, tokenizer: Tokenizer) -> str:
    parts, made = ([label(node.token, tokenizer.conventions) for node in nodes] for nodes in (step.parts, step.made))
    if step.kind == "merge":
        return f"rank {step.rank:<6} {' + '.join(parts)} → {made[0]}"
    return f"{step.kind:<11} {' '.join(made)}"


def _print_tokens(tokenizer: Tokenizer, trace: Trace) -> None:
    screen = common.console()
    screen.print(token_line(screen, (label(token.text, tokenizer.conventions) for token in trace.tokens)))
    screen.print(" ".join(map(str, trace.ids)))
    for start, end in trace.dropped:
        screen.print(f"dropped: {visible(trace.text[start:end])} at {start}-{end}", style="red")
    if trace.truncated:
        screen.print(f"cut off by the file's truncation: {counted(len(trace.truncated), 'token')}", style="red")
