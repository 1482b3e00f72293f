"""Find everything in the files that could be a vocabulary or a merge list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tokenizer import limits
from tokenizer.formats.assumed_pipeline import Declarations
from tokenizer.formats.inferred import merge_lists, vocabularies
from tokenizer.formats.inferred.declarations import take_declaration
from tokenizer.formats.inferred.merge_lists import MergeList
from tokenizer.formats.inferred.vocabularies import Vocabulary
from tokenizer.formats.sources.files import File
from tokenizer.formats.sources.json_text import pairs_of
from tokenizer.spec import Listing, escape_key

_DEEPEST, _MOST_SECTIONS = 3, 50
_MOST_VOCABULARIES, _MOST_MERGE_LISTS = 8, 100  # each is tried with each
_COUNTS_KEY = re.compile(r"freq|count")


@dataclass
class Tables:
    vocabularies: list[Vocabulary] = field(default_factory=list)
    merge_lists: list[MergeList] = field(default_factory=list)
    large: list[Listing] = field(default_factory=list)  # every long JSON list or object, understood or not
    declared: Declarations = field(default_factory=Declarations)


def find_tables(files: Sequence[File]) -> Tables:
    tables = Tables()
    for file in files:
        if file.json:
            _search(tables, file, file.json.value, "", 0)
        elif file.text:
            limits.ENTRIES.check(len(file.lines))
            listing = Listing(file.name, numbers=range(1, len(file.lines) + 1), in_lines=True)
            tables.merge_lists.append(MergeList(file, listing, texts=file.lines))
            tables.vocabularies += vocabularies.in_lines(file)
    tables.vocabularies = sorted(tables.vocabularies, key=lambda table: -len(table.entries))[:_MOST_VOCABULARIES]
    tables.merge_lists = sorted(tables.merge_lists, key=lambda table: not table.is_named)[:_MOST_MERGE_LISTS]
    return tables


def _search(tables: Tables, file: File, value: Any, pointer: str, depth: int) -> None:
    key = pointer.rpartition("/")[2].lower()
    if take_declaration(tables.declared, key, value) or not isinstance(value, dict | list) or not value:
        return
    limits.ENTRIES.check(len(value))
    members = pairs_of(value) if isinstance(value, dict) else []
    listing = Listing(file.name, pointer, [name for name, _ in members] or None)
    if not _COUNTS_KEY.search(key):
        if len(value) >= _MOST_SECTIONS:
            tables.large.append(listing)
        if not merge_lists.MERGES_KEY.search(key) and (vocabulary := vocabularies.in_json(value, file, listing)):
            tables.vocabularies.append(vocabulary)
        if "vocab" not in key and (merges := merge_lists.in_json(value, file, listing)):
            tables.merge_lists.append(merges)
    if len(members) < _MOST_SECTIONS and depth < _DEEPEST:
        for name, inner in members:
            _search(tables, file, inner, f"{pointer}/{escape_key(name)}", depth + 1)
