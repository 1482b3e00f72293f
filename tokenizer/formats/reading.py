"""Recognise files by their content and read them into one Spec."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tokenizer import limits
from tokenizer.engine.allocation import collector_paused
from tokenizer.errors import LoadError
from tokenizer.formats import (
    companions,
    gguf,
    impostors,
    minbpe,
    rank_files,
    sentencepiece_model,
    tokenizer_json,
    vocab_txt,
)
from tokenizer.formats.assumptions import Assumptions
from tokenizer.formats.files import File, unpack
from tokenizer.formats.homemade import reader as homemade
from tokenizer.spec import Note, Spec

Reader = Callable[[File, Assumptions], Spec]

# Formats that are complete in one file. Where a folder has several, the first here is read.
_SINGLE_FILE_FORMATS: Sequence[tuple[Callable[[File], bool], Reader]] = (
    (tokenizer_json.recognises, tokenizer_json.read),
    (rank_files.recognises_tekken, rank_files.read_tekken),
    (sentencepiece_model.recognises, sentencepiece_model.read),
    (gguf.recognises, gguf.read),
    (minbpe.recognises, minbpe.read),
    (rank_files.recognises_tiktoken, rank_files.read_tiktoken),
)


@collector_paused()
def read(files: Sequence[File], name: str = "", overrides: Mapping[str, str] | None = None) -> Spec:
    assumptions = Assumptions(overrides or {})
    files = sorted(unpack(files), key=lambda file: file.name)
    if not files:
        raise LoadError("There are no tokenizer files in this. Give a file such as tokenizer.json.")
    problems = {file.name: problem for file in files if (problem := _problem(file))}
    usable = [file for file in files if file.name not in problems]
    config_files = [file for file in usable if companions.is_config(file) or companions.is_added_tokens(file)]
    config = companions.read_config(config_files)
    candidates = [file for file in usable if file not in config_files]
    spoilt = [problems[file.name] for file in files if file.name in problems and not impostors.is_bystander(file)]

    found = _read_tokenizer(candidates, config, assumptions, bool(spoilt))
    if found is None:
        raise LoadError(spoilt[0] if spoilt else impostors.describe(_most_telling(config_files, candidates or files)))
    spec, used = found
    assumptions.refuse_unused()
    _check_size(spec)

    notes = [note for file in used if file.json for note in file.json.notes] + assumptions.notes
    notes += [Note("skipped", problem) for problem in problems.values() if " is empty" not in problem][:3]
    if others := [file.name for file in candidates if file not in used]:
        listed = ", ".join(others[:4]) + (f" and {len(others) - 4} more" if len(others) > 4 else "")
        notes.append(Note("skipped", f"Read {' and '.join(file.name for file in used)}. Not used: {listed}."))
    spec = replace(spec, name=name or " + ".join(file.name for file in used), notes=notes)
    return companions.with_config(spec, config)


def _problem(file: File) -> str | None:
    """Why a file cannot be part of a tokenizer. In a folder it is passed over; alone it is the error."""
    if verdict := impostors.identify(file):
        return verdict
    try:
        _ = file.json
    except LoadError as error:
        return str(error)
    return None


def _read_tokenizer(
    files: Sequence[File], config: Mapping[str, Any], assumptions: Assumptions, some_failed: bool
) -> tuple[Spec, Sequence[File]] | None:
    for recognises, read_one in _SINGLE_FILE_FORMATS:
        matching = list({file.data: file for file in files if recognises(file)}.values())
        if len(matching) > 1:
            names = ", ".join(file.name for file in matching[:5])
            raise LoadError(f"These are {len(matching)} separate tokenizers: {names}. Give one at a time.")
        if matching:
            return read_one(matching[0], assumptions), matching
    for file in [] if any(map(vocab_txt.is_merges_of_one, files)) else files:
        if file.json is None and vocab_txt.recognises(file, is_alone=len(files) == 1):
            return vocab_txt.read(file, assumptions, config), [file]
    return homemade.read(files, assumptions, config, needs_both=some_failed)


def _most_telling(config_files: Sequence[File], others: Sequence[File]) -> File:
    return config_files[0] if config_files else max(others, key=lambda file: len(file.data))


def _check_size(spec: Spec) -> None:
    ids, added = spec.model.ids, spec.added_tokens
    if not ids:
        raise LoadError("The file's vocabulary is empty. Train or export the tokenizer again.")
    limits.ENTRIES.check(len(ids) + len(added))
    limits.TOKEN_ID.check(max([max(ids.values()), *(token.id for token in added)]))
    limits.TOKEN_LENGTH.check(max([max(map(len, ids)), *(len(token.content) for token in added)]))
    limits.TOKEN_BYTES.check(sum(map(len, ids)))
