"""Fields and stages that tokenizers refuses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tokenizer.diagnostics import edits
from tokenizer.diagnostics.findings import Fault, Fix, quoted, rule, some, some_quoted
from tokenizer.diagnostics.runnable import stage_errors
from tokenizer.diagnostics.subject import Subject
from tokenizer.engine.text import oniguruma
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.errors import InputError, brief, counted
from tokenizer.spec import SEQUENCE_KEYS, Spec, Stage, escape_key

_TOP_LEVEL = {"version", "truncation", "padding", "added_tokens", "model", *SEQUENCE_KEYS}
_TOP_LEVEL_2 = {"role_to_token", "piece_normalizer"}

# What a file must state, with the value that tokenizers' own constructor would have given.
_REQUIRED: Mapping[str, Mapping[str, Any]] = {
    "ByteLevel": {"add_prefix_space": True, "trim_offsets": True},
    "Split": {"invert": False},
    "Digits": {"individual_digits": False},
    "BertNormalizer": {"clean_text": True, "handle_chinese_chars": True, "lowercase": True},
    "WordPiece": {"prefix": "##", "cleanup": True},
    "BPEDecoder": {"suffix": "</w>"},
    "/truncation": {"strategy": "LongestFirst", "stride": 0},
    "/padding": {"direction": "Right", "pad_type_id": 0, "pad_token": "[PAD]"},
}
_REQUIRED_OF_WORDPIECE = ("unk_token", "continuing_subword_prefix", "max_input_chars_per_word")


def _is_version_1(subject: Subject) -> bool:
    return subject.is_tokenizer_json and not subject.spec.is_version_2


@rule("error", "tokenizers refuses the file; 0.23 misreports it as a JSON syntax error.", "Remove the key.")
def unknown_key(subject: Subject) -> Iterator[Fault]:
    """The file has a top-level key that the format lacks.

    Comments and metadata cannot be kept in a tokenizer.json.
    """
    known = _TOP_LEVEL if _is_version_1(subject) else _TOP_LEVEL | _TOP_LEVEL_2
    if keys := [key for key in subject.spec.document if key not in known]:

        def remove(spec: Spec) -> Spec:
            return replace(spec, document={key: value for key, value in spec.document.items() if key not in keys})

        yield Fault(
            f"The format has no place for {some_quoted(keys)}, so tokenizers cannot load the file.",
            [f"/{escape_key(key)}" for key in keys],
            subject.any_text(),
            Fix(f"Remove {some_quoted(keys)}.", remove, safe=True),
            count=len(keys),
        )


@rule("error", "tokenizers 0.23 refuses the file, often without naming the field.", "Add the field.")
def missing_field(subject: Subject) -> Iterator[Fault]:
    """A stage lacks a field that it must have.

    The defaults of tokenizers' Python constructors do not apply to files. A value of the wrong type counts as none.
    """
    if not _is_version_1(subject):
        return
    for pointer, stage in edits.all_stages(subject.spec):
        name = str(stage.get("type", pointer))
        if (name, pointer.split("/")[1]) == ("ByteLevel", "normalizer"):
            continue
        wanted = {**_REQUIRED.get(name, {}), **({"use_regex": True} if "use_regex" in stage else {})}
        absent = {key: value for key, value in wanted.items() if type(stage.get(key)) is not type(value)}
        if name == "Metaspace" and stage.get("add_prefix_space") is False and stage.get("prepend_scheme") != "never":
            absent = {"prepend_scheme": "never"}
        if absent:
            values = some([f"{key} to {str(v).lower() if isinstance(v, bool) else v}" for key, v in absent.items()])
            yield Fault(
                f"{name} needs a valid {some(list(absent))}, or tokenizers cannot load the file.",
                [f"{pointer}/{key}" for key in absent],
                subject.any_text(),
                Fix(f"Set {values}.", edits.swapping(pointer, stage, {**stage, **absent}), safe=True),
                masks_others=True,
            )
    fields = subject.spec.document["model"]
    if subject.model.kind == "WordPiece" and (keys := [key for key in _REQUIRED_OF_WORDPIECE if key not in fields]):
        yield Fault(
            f"The WordPiece model needs {some(keys)}, or tokenizers cannot load the file.",
            [f"/model/{key}" for key in keys],
            subject.any_text(),
            Fix("Use BERT's values.", lambda s: edits.with_model(s, unk_token=s.model.unk_token or "[UNK]"), safe=True),
        )


@rule("error", "tokenizers refuses the file, or panics.", "Correct the stage, or remove it.")
def invalid_stage(subject: Subject) -> Iterator[Fault]:
    """A stage cannot run.

    Its type is unknown, a field has an impossible value, or its pattern is not a valid regular expression.
    """
    stages: Mapping[str, Stage] = dict(edits.all_stages(subject.spec))
    for pointer, error in stage_errors(subject.spec):
        stage = stages[pointer]
        name = brief(stage["type"]) if "type" in stage else pointer
        fix = Fix(f"Remove the stage {name}.", edits.swapping(pointer, stage, None), safe=False)
        yield Fault(str(error), subject.field(error.pointer), subject.any_text(), fix)
    if _is_version_1(subject):  # Oniguruma sees the patterns of no other format
        for pointer, stage in stages.items():
            if refusals := oniguruma.stage_refusals(stage):
                yield _refused_pattern(subject, pointer, stage, refusals)


def _refused_pattern(subject: Subject, pointer: str, stage: Stage, refusals: Sequence[oniguruma.Refusal]) -> Fault:
    source, first = stage["pattern"]["Regex"], refusals[0]
    others = f" It has {counted(len(refusals) - 1, 'more such part')}." if refusals[1:] else ""
    fix = None
    if mended := oniguruma.rewritten(source):
        swap = edits.swapping(pointer, stage, {**stage, "pattern": {"Regex": mended}})
        fix = Fix("Write the pattern as Oniguruma takes it, with the meaning that it has here.", swap, safe=False)
    return Fault(
        f"Oniguruma, the regex engine of tokenizers 0.23, refuses the pattern of {stage['type']}: "
        f"{quoted(source[first.start : first.end])} at character {first.start + 1} {first.reason}.{others}",
        [f"{pointer}/pattern/Regex"],
        subject.any_text("tokenizers 0.23 stops at loading, so even this gives no tokens there."),
        fix,
        count=len(refusals),
        library="tokenizers 0.23 refuses the file. The tokens shown here come from a more lenient regex engine.",
    )


@rule("error", "Libraries have no such limits: they may hang or run out of memory.", "Simplify the pipeline.")
def over_a_limit(subject: Subject) -> Iterator[Fault]:
    """The pipeline is too slow or too large to run.

    A pattern may take exponential time, or stages may multiply the text. The other rules then judge the model alone.
    """
    if subject.tokenizer.spec is not subject.spec and not subject.broken_sections:
        Tokenizer(edits.with_model(subject.spec, merges=()))  # what this raises is reported by `over_the_limit`
    yield from ()


def over_the_limit(subject: Subject, error: InputError) -> Fault:
    """Any rule may meet a limit, so the diagnosis catches the error and asks for this fault."""
    sections = [section for section in SEQUENCE_KEYS if getattr(subject.spec, section)]
    return Fault(str(error), [place for section in sections for place in subject.field(f"/{section}")], None)
