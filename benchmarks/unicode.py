"""Count the code points on which each stage differs from tokenizers 0.23.3: `python -m benchmarks.unicode`."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from importlib.metadata import version
from typing import Any

import tokenizers

from tokenizer.engine.text.patterns import KNOWN_PATTERNS
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.formats import reading
from tokenizer.formats.sources.files import File

CHARACTERS = [chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000]
BLOCK = 64


def normalizer(type_: str, **fields: Any) -> dict[str, Any]:
    return {"normalizer": {"type": type_, **fields}}


def pre_tokenizer(type_: str, **fields: Any) -> dict[str, Any]:
    return {"pre_tokenizer": {"type": type_, **fields}}


def split(pattern: str) -> dict[str, Any]:
    return pre_tokenizer("Split", pattern={"Regex": pattern}, behavior="Isolated", invert=False)


# A probe puts the character among neighbours that show how the stage treats it.
ALONE, AMONG_CLASSES, AMONG_MARKS, DOUBLED = "a{0}a", "a{0}a.{0}.1{0}1", "a{0}\u0334 {1} ", "a{0}{0}.{0}"
CASES = {
    **{f"Split, {name}": (split(KNOWN_PATTERNS[name]), AMONG_CLASSES) for name in ("gpt-2", "llama-3", "o200k")},
    r"Split, `\w+`": (split(r"\w+"), ALONE),
    **{name: (pre_tokenizer(name), ALONE) for name in ("Whitespace", "WhitespaceSplit", "Punctuation")},
    "BertPreTokenizer": (pre_tokenizer("BertPreTokenizer"), ALONE),
    "Digits": (pre_tokenizer("Digits", individual_digits=True), ALONE),
    "UnicodeScripts": (pre_tokenizer("UnicodeScripts"), DOUBLED),
    **{name: (normalizer(name), AMONG_MARKS) for name in ("NFC", "NFD", "NFKC", "NFKD")},
    **{name: (normalizer(name), ALONE) for name in ("Lowercase", "StripAccents", "Nmt")},
    "BertNormalizer": (normalizer("BertNormalizer", clean_text=True, handle_chinese_chars=True, lowercase=True), ALONE),
}


def agreement(sections: dict[str, Any]) -> Callable[[str], bool]:
    document = json.dumps({**sections, "added_tokens": [], "model": {"type": "BPE", "vocab": {"a": 0}, "merges": []}})
    ours = Tokenizer(reading.read([File("tokenizer.json", document.encode())], "probe", {})).pipeline
    library = tokenizers.Tokenizer.from_str(document)
    if "normalizer" in sections:
        return lambda text: ours.normalize(text) == library.normalizer.normalize_str(text)
    return lambda text: ours.pre_tokenize(text) == [word for word, _ in library.pre_tokenizer.pre_tokenize_str(text)]


def differing(sections: dict[str, Any], probe: str) -> Iterator[str]:
    agrees = agreement(sections)
    for start in range(0, len(CHARACTERS), BLOCK):
        probes = {c: probe.format(c, unicodedata.normalize("NFD", c)) for c in CHARACTERS[start : start + BLOCK]}
        if not agrees("".join(probes.values())):
            yield from (character for character, text in probes.items() if not agrees(text))


def main() -> None:
    print(f"Python's Unicode {unicodedata.unidata_version}, regex {version('regex')}\n")
    print("| Stage | Code points that differ | The first few |\n|---|--:|---|")
    for name, (sections, probe) in CASES.items():
        found = list(differing(sections, probe))
        print(f"| {name} | {len(found):,} | {' '.join(f'U+{ord(c):04X}' for c in found[:4])} |", flush=True)


if __name__ == "__main__":
    main()
