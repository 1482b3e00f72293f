"""Build small tokenizers twice, in the engine and in the reference library, and compare the two."""

import json

import tokenizers

from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.formats import reading
from tokenizer.formats.sources.files import File


def bpe(tokens, merges=(), **options):
    """`tokens` is a vocabulary or a list of tokens, to which the merges' results are added."""
    if not isinstance(tokens, dict):
        skipped = len(options.get("continuing_subword_prefix", ""))
        tokens = dict.fromkeys([*tokens, *(left + right[skipped:] for left, right in merges)])
        tokens = {token: id_ for id_, token in enumerate(tokens)}
    return {"type": "BPE", "vocab": tokens, "merges": list(merges), **options}


def added(content, id_=0, **flags):
    unset = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], False)
    return {"id": id_, "content": content, **unset, **flags}


def stage(type_, **fields):
    return {"type": type_, **fields}


def split(pattern, behavior="Isolated", invert=False):
    return stage("Split", pattern={"Regex": pattern}, behavior=behavior, invert=invert)


def _document(model, sections):
    return json.dumps({"version": "1.0", "added_tokens": [], **sections, "model": model or bpe("ab")})


def ours(model=None, **sections):
    return Tokenizer(reading.read([File("tokenizer.json", _document(model, sections).encode())], "test", {}))


def twins(model=None, **sections):
    return ours(model, **sections), tokenizers.Tokenizer.from_str(_document(model, sections))


def assert_same(engine, library, texts):
    for text in texts:
        for special in (False, True):
            expected = library.encode(text, add_special_tokens=special).ids
            assert engine.encode(text, special) == expected, ascii(text)
            assert engine.trace(text, special).ids == expected, ascii(text)
        assert engine.decode(expected) == library.decode(expected, skip_special_tokens=False), ascii(text)
