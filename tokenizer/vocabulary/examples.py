"""Texts to try."""

from typing import NamedTuple

from tokenizer.engine.text.alphabet import is_utf8
from tokenizer.engine.text.conventions import Conventions
from tokenizer.spec import Spec

DEFAULT_TEXT = "The teacher reads carefully."
_DRAWN = 5


class Example(NamedTuple):
    name: str
    text: str
    input: str = "text"


_FIXED = [
    Example("English", DEFAULT_TEXT),
    Example("Code", "def mean(values):\n    return sum(values) / len(values)"),
    Example("Numbers", "7 77 777 7777, 3.14159 and 1,000,000 in 2024"),
    Example("Emoji", "Thanks 🙂 👍🏽 👩‍🔬"),
    Example("Languages", "café, привет, 你好, नमस्ते, مرحبا بالعالم"),
]


def examples(spec: Spec) -> list[Example]:
    return [*_FIXED, _from_vocabulary(spec)]


def _from_vocabulary(spec: Spec) -> Example:
    """A long token from each stretch of the early vocabulary, so that any tokenizer shows merges."""
    conventions, model = Conventions.of(spec), spec.model
    tokens = [model.join(*pair) for pair in model.merges[:5_000]] or [token for token, _ in model.vocab[:5_000]]
    texts = [conventions.bytes_of(token) for token in tokens if token not in conventions.verbatim]
    wordy = [data for data in texts if data.strip().isalpha()]
    texts = wordy if len(wordy) > len(texts) / 2 else texts
    stretch = max(1, len(texts) // _DRAWN)
    drawn = [
        max(texts[start : start + stretch], key=lambda data: len(data) if len(data) <= 12 else 0)
        for start in range(0, min(len(texts), stretch * _DRAWN), stretch)
    ]
    data = (b" " if conventions.prefix or conventions.end_marker else b"").join(drawn)
    is_text = is_utf8(data) and data.decode().replace("\n", "").isprintable()
    return Example("From this vocabulary", *((data.decode(), "text") if is_text else (data.hex(" "), "hex")))
