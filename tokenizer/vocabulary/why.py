"""Why is this string not one token?"""

from typing import Literal, NamedTuple

from tokenizer.engine.text.conventions import Conventions
from tokenizer.engine.text.spans import Piece
from tokenizer.engine.tokenizer import Tokenizer, as_text
from tokenizer.engine.trace import Found, Trace
from tokenizer.errors import counted
from tokenizer.showing import visible
from tokenizer.spec import Spec
from tokenizer.vocabulary.reach import Reach

Cause = Literal["one token", "lost", "added token", "split", "no entry", "model"]


class Answer(NamedTuple):
    cause: Cause
    sentence: str
    remarks: tuple[str, ...] = ()


def why_not_one_token(text: str, spec: Spec, reach: Reach, tokenizer: Tokenizer | None) -> Answer:
    conventions = Conventions.of(spec)
    if tokenizer is None:
        answer = _from_entry(conventions.stored(as_text(text)) + conventions.end_marker, spec, reach)
        answer = answer or Answer("one token", "It is in the vocabulary, and no merge stands in its way.")
        return answer._replace(remarks=("The file cannot run, so its normalizer and split pattern were not tried.",))
    trace = tokenizer.trace(text, add_special_tokens=False)
    return _from_trace(trace, tokenizer, reach)._replace(remarks=_remarks(trace, tokenizer))


def _from_trace(trace: Trace, tokenizer: Tokenizer, reach: Reach) -> Answer:
    conventions, spec = tokenizer.conventions, tokenizer.spec
    tokens = [token for token in [*trace.tokens, *trace.truncated] if token.span]
    items = trace.snapshots[-1].items
    words = [item.text for item in items if isinstance(item, Piece)]
    if not tokens:
        return Answer("lost", "It gives no token at all: the tokenizer drops or removes every character.")
    if len(tokens) == 1 and tokens[0].kind == "unknown":
        return Answer("lost", "It has no token of its own. It becomes the unknown token, and the text is lost.")
    if len(tokens) == 1 and trace.dropped:
        return Answer("lost", f"Only part of it has a token, id {tokens[0].id}. The rest is dropped.")
    if len(tokens) == 1:
        return Answer("one token", f"It is one token, with id {tokens[0].id}.")
    if found := next((item for item in items if isinstance(item, Found)), None):
        added = visible(found.token.content)
        return Answer("added token", f"It holds the added token “{added}”, which is cut out before anything else.")
    whole = "".join(words) + conventions.end_marker
    if len(words) > 1:
        own = conventions.stored(trace.text) + conventions.end_marker
        entry = f" The vocabulary does have it, as id {spec.model.ids[own]}." if own in spec.model.ids else ""
        return Answer(
            "split",
            f"The split pattern cuts it into {counted(len(words), 'piece')} before the model sees it, "
            f"and no token crosses a cut: {reach.listed(words)}.{entry}",
        )
    return _from_entry(whole, spec, reach) or Answer("model", "Its entry exists, but the model cuts the word up.")


def _from_entry(token: str, spec: Spec, reach: Reach) -> Answer | None:
    if token in spec.added_ids:
        return None
    if token not in spec.model.ids:
        return Answer("no entry", f"The vocabulary has no entry {reach.listed([token])}.")
    if token in spec.model.reserved | spec.model.unused:
        return Answer("model", "The file marks its entry as a control or unused token, which text never gives.")
    obstacle = "" if spec.model.ignore_merges else reach.obstacle(token)
    return Answer("model", f"Its entry exists, as id {spec.model.ids[token]}. {obstacle}") if obstacle else None


def _remarks(trace: Trace, tokenizer: Tokenizer) -> tuple[str, ...]:
    remarks = []
    text, conventions = trace.text, tokenizer.conventions
    normalized = tokenizer.pipeline.normalize(text)
    if normalized != text and normalized and not any(isinstance(word, Found) for word in trace.words):
        remarks.append(f"The normalizer first turns it into “{visible(normalized.replace(conventions.space, ' '))}”.")
    if sum(token.span is not None for token in trace.tokens) > 1:
        for variant in _variants(text):
            tokens = [token for token in tokenizer.trace(variant, add_special_tokens=False).tokens if token.span]
            data = conventions.bytes_of(tokens[0].text).strip() if len(tokens) == 1 else b""
            if data and data == variant.strip().encode(errors="replace"):
                remarks.append(f"Written “{visible(variant)}”, it is one token, with id {tokens[0].id}.")
    return tuple(remarks)


def _variants(text: str) -> list[str]:
    """The same word in each case, with and without a space before it."""
    word = text.strip(" ")
    forms = (space + form for form in (word, word.lower(), word.capitalize(), word.upper()) for space in ("", " "))
    return [form for form in dict.fromkeys(forms) if form != text and word]
