"""GPT-2's pair of files: vocab.json maps each token to its id, and merges.txt has one "left right" a line.

A pair that is damaged, or is not in GPT-2's byte alphabet, is left to `formats/inferred`, which can mend and explain.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from tokenizer import limits
from tokenizer.engine.text.alphabet import ALPHABET
from tokenizer.formats.assumed_pipeline import Declarations, with_pipeline
from tokenizer.formats.assumptions import Assumptions
from tokenizer.formats.sources.files import File
from tokenizer.formats.sources.json_text import pairs_of
from tokenizer.spec import Listing, Model, Pair, Spec

FORMAT = "vocab.json + merges.txt"
_LETTERS = frozenset(ALPHABET)
_ABOUT_THE_PIPELINE = {"pattern", "special_tokens", "lowercase", "prefix_space"}
_CHECKED_FOR_ORDER = 400  # merges; a list that was sorted when it was saved shows it at once


def read(
    files: Sequence[File], assumptions: Assumptions, config: Mapping[str, Any]
) -> tuple[Spec, Sequence[File]] | None:
    vocabularies = [(file, vocab) for file in files if (vocab := _vocab(file))]
    merge_lists = [(file, merges) for file in files if (merges := _merges_by_line(file))]
    if len(vocabularies) != 1 or len(merge_lists) != 1 or not assumptions.options_chosen() <= _ABOUT_THE_PIPELINE:
        return None
    [(vocab_file, vocab)], [(merges_file, merges)] = vocabularies, merge_lists
    model = Model("BPE", vocab, list(merges.values()))
    if not _is_sound(model):
        return None
    fit = f"{len(merges):,} of {len(merges):,} merges join to their token when read as the GPT-2 byte alphabet."
    assumptions.settle("spelling", "gpt-2", fit)
    spec = Spec(
        model,
        format=FORMAT,
        vocab_listing=Listing(vocab_file.name, keys=[token for token, _ in vocab]),
        merge_listing=Listing(merges_file.name, numbers=list(merges), in_lines=True),
    )
    return with_pipeline(spec, True, Declarations(), config, assumptions), [vocab_file, merges_file]


def _vocab(file: File) -> list[tuple[str, int]]:
    """Empty unless the file maps tokens to ids, and has a token for the space as this alphabet writes it."""
    table = file.json and file.json.value
    if not isinstance(table, dict) or "Ġ" not in table:
        return []
    limits.ENTRIES.check(len(table))
    vocab = pairs_of(table)
    are_ids = all(type(id_) is int and id_ >= 0 for _, id_ in vocab) and len(set(table.values())) == len(table)
    return vocab if are_ids else []


def _merges_by_line(file: File) -> dict[int, Pair]:
    """Empty unless every line is a merge, is blank, or is the version line."""
    merges = {}
    for number, line in enumerate(file.lines if file.json is None else (), 1):
        match line.split(" "):
            case ["#version:", *_] | [""]:
                pass
            case [left, right] if left and right and _LETTERS.issuperset(left + right):
                merges[number] = left, right
            case _:
                return {}
    limits.ENTRIES.check(len(merges))
    return merges


def _is_sound(model: Model) -> bool:
    """Whether each merge gives a token of the vocabulary, and the first ones only use what came before them."""
    built = set(_LETTERS)
    for left, right in model.merges[:_CHECKED_FOR_ORDER]:
        if left not in built or right not in built:
            return False
        built.add(left + right)
    return all(left + right in model.ids for left, right in model.merges)
