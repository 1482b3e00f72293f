"""The command line: thin commands over the functions that the app uses."""

import io
import sys
from typing import Any

import click

from tokenizer import __version__
from tokenizer.cli.check import check
from tokenizer.cli.compare import compare
from tokenizer.cli.convert import convert
from tokenizer.cli.decode import decode
from tokenizer.cli.encode import encode
from tokenizer.cli.repair import repair
from tokenizer.cli.serve import serve
from tokenizer.cli.stats import stats
from tokenizer.cli.training import grade, train
from tokenizer.errors import InputError
from tokenizer.showing import printable


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(printable(str(error)), err=True)
            ctx.exit(2)


@click.group(
    cls=_Commands,
    commands=[serve, encode, decode, stats, check, repair, convert, compare, train, grade],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="tokenizer-explorer")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Open any tokenizer file and see why each token comes out. With no command, serves the app.

    SOURCE is one or more files, a folder, a zip or a Hugging Face name.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a redirect on Windows has an encoding that lacks most tokens
    if ctx.invoked_subcommand is None:
        ctx.invoke(serve)
