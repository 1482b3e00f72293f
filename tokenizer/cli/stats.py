import click

from tokenizer.cli import common
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.errors import LoadError
from tokenizer.vocabulary.merges import Merges
from tokenizer.vocabulary.reach import Reach


@click.command()
@common.source_argument
@common.assume_option
@common.json_option
def stats(source: tuple[str, ...], assume: tuple[str, ...], as_json: bool) -> None:
    """Print a tokenizer's headline numbers."""
    # These bring in pandas, which would slow the start of every other command.
    from tokenizer.statistics import headline
    from tokenizer.statistics.tables import token_table

    spec = common.read_spec(source, assume)
    common.print_notes(spec)
    try:
        tokenizer = Tokenizer(spec)
    except LoadError as error:
        tokenizer = None
        common.remark(f"This tokenizer cannot run, so only its merges decide what is unreachable. {error}")
    merges = Merges(spec.model)
    with common.progress_bar() as progress:
        depths = merges.depths(merges.all_makings(progress))
        unreachable = Reach(spec, merges, tokenizer).unreachable(progress)
    numbers = headline.quick_numbers(token_table(spec, merges), merges) | headline.scanned_numbers(depths, unreachable)
    if as_json:
        common.print_json(numbers)
        return
    for key, (name, meaning) in headline.MEASURES.items():
        click.echo(f"{name:<15}{numbers[key]:>9,}  {meaning}")
