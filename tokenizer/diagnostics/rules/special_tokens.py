"""Special tokens."""

from collections.abc import Iterator, Mapping
from typing import Any

from tokenizer.diagnostics import edits
from tokenizer.diagnostics.findings import Fault, Fix, quoted, rule, some_quoted
from tokenizer.diagnostics.subject import Subject
from tokenizer.formats.readers import companions
from tokenizer.spec import Spec, Stage, escape_key


def _known_ids(spec: Spec) -> Mapping[str, int]:
    return {**spec.model.ids, **spec.added_ids}


def _inserted(pointer: str, stage: Stage) -> Iterator[tuple[str, str, int]]:
    """(pointer, token, id) of what a post-processor inserts. The token is empty if the file gives only the id."""
    for key in ("cls", "sep"):
        match stage.get(key):
            case [str(token), int(id_)]:
                yield f"{pointer}/{key}", token, id_
    table = stage.get("special_tokens")
    for name, entry in table.items() if isinstance(table, dict) else ():
        match entry:
            case {"ids": list(ids), "tokens": list(tokens)}:
                for at, (token, id_) in enumerate(zip(tokens, ids, strict=False)):
                    if isinstance(token, str) and isinstance(id_, int):
                        yield f"{pointer}/special_tokens/{escape_key(name)}/ids/{at}", token, id_


def _with_true_ids(spec: Spec) -> Spec:
    stages = spec.stages("post_processor")
    named = [token for pointer, stage in stages for _, token, _ in _inserted(pointer, stage) if token]
    absent = [token for token in named if token not in spec.model.ids and token not in spec.added_ids]
    spec = edits.with_special_tokens(spec, absent) if absent else spec
    known = _known_ids(spec)

    def corrected(value: Any) -> Any:
        match value:
            case {"ids": list(ids), "tokens": list(tokens)} if len(ids) == len(tokens):
                return {**value, "ids": [known.get(str(token), id_) for token, id_ in zip(tokens, ids, strict=True)]}
            case [str(token), int(id_)]:
                return [token, known.get(token, id_)]
            case dict():
                return {key: corrected(inner) for key, inner in value.items()}
        return value

    for pointer, stage in stages:
        spec = edits.with_stage(spec, pointer, corrected(stage))
    return spec


@rule("error", "tokenizers inserts the id as written, without looking the token up.", "Use the token's real id.")
def post_processor_wrong_token(subject: Subject) -> Iterator[Fault]:
    """The post-processor names an absent token or a wrong id.

    It keeps its own copy of each id, which goes stale when a template is borrowed or the vocabulary is retrained.
    """
    spec, known = subject.spec, _known_ids(subject.spec)
    wrong = [
        (place, token, id_)
        for pointer, stage in spec.stages("post_processor")
        for place, token, id_ in _inserted(pointer, stage)
        if (known.get(token) != id_ if token else id_ not in spec.tokens_by_id)
    ]
    if not wrong or "post_processor" in subject.broken_sections or subject.notes("cut-off-file"):
        return
    _, token, id_ = wrong[0]
    truth = f"its id is {known[token]}" if token in known else "the tokenizer has no such token"
    owner = quoted(spec.tokens_by_id[id_]) if id_ in spec.tokens_by_id else "no token"
    trace = subject.trace(subject.sample, add_special_tokens=True)
    ids = trace.ids if trace else []
    outcome = f"It gives {' '.join(map(str, ids))}" + (f", with {id_} in it." if id_ in ids else "; a pair gets it.")
    yield Fault(
        f"The post-processor inserts {quoted(token) if token else 'a token'} as id {id_}, but {truth}. "
        f"Id {id_} belongs to {owner}.",
        [place for pointer, _, _ in wrong for place in subject.field(pointer)],
        subject.demonstration(subject.sample, outcome),
        Fix("Insert the real ids, adding any absent token.", _with_true_ids, safe=False) if token else None,
        count=len(wrong),
    )


@rule(
    "note",
    "tokenizers adds it without looking at the text.",
    "Encode text from a chat template with add_special_tokens=False.",
)
def doubled_start_token(subject: Subject) -> Iterator[Fault]:
    """The start token is added to text that already has it.

    Two of them in a row degrade many models. It is a warning if the config's chat template writes the token too.
    """
    spec, template = subject.spec, subject.tokenizer.post_processing.template(True)
    start = spec.tokens_by_id.get(template[0], "") if template and template[0] is not None else ""
    chat = " ".join(template.source for template in spec.configs.templates)
    in_chat = "bos_token" in chat or start in chat
    # A closing token marks an encoder such as BERT, whose input nobody starts by hand.
    if not start or not (in_chat or template[-1] is None):
        return
    text = start + subject.sample
    if (trace := subject.trace(text, add_special_tokens=True)) and trace.ids[:2] == [template[0]] * 2:
        yield Fault(
            f"The post-processor always puts {quoted(start)} first, so text that starts with it gets two."
            + (" The chat template writes it too." if in_chat else ""),
            subject.field("/post_processor"),
            subject.demonstration(text, f"Its ids start {template[0]} {template[0]}."),
            severity="warning" if in_chat else None,
        )


@rule(
    "error",
    "tokenizers never reads the config. Tools that do read it disagree with those that do not.",
    "Save the config and the tokenizer together again.",
)
def config_wrong_id(subject: Subject) -> Iterator[Fault]:
    """The config gives a token another id than the tokenizer does.

    The files come from different versions. A server that stops at the config's end token may never stop.
    """
    known = _known_ids(subject.spec)
    named = companions.named_tokens(subject.spec.configs)
    wrong = [token for token in named if token.id is not None and known.get(token.content, token.id) != token.id]
    if wrong:
        file, _, content, id_, _ = wrong[0]
        yield Fault(
            f"{file} gives {quoted(content)} id {id_}, but the tokenizer gives it {known[content]}.",
            [token.pointer for token in wrong if token.file == file],
            subject.demonstrate([content], lambda trace: f"It gives {' '.join(map(str, trace.ids))}, not {id_}."),
            count=len({token.content for token in wrong}),
            file=file,
        )


@rule(
    "warning",
    "tokenizers never reads the config, and treats the token as ordinary text.",
    "Add the token to the tokenizer, or correct the config.",
)
def config_token_absent(subject: Subject) -> Iterator[Fault]:
    """The config names a token that the tokenizer lacks.

    A loader that reads the config may add it under a new id, which a trained model has no embedding for.
    """
    known = _known_ids(subject.spec)
    absent = [token for token in companions.named_tokens(subject.spec.configs) if token.content not in known]
    if absent and not subject.notes("cut-off-file"):
        file, contents = absent[0].file, list(dict.fromkeys(token.content for token in absent))
        yield Fault(
            f"{file} names {some_quoted(contents)}, which the tokenizer lacks, so it is encoded as ordinary text.",
            [token.pointer for token in absent if token.file == file],
            subject.demonstrate(contents, lambda trace: f"It comes out as {subject.shown(trace)}."),
            Fix("Add as special tokens.", lambda spec: edits.with_special_tokens(spec, contents), safe=False),
            count=len(contents),
            file=file,
        )
