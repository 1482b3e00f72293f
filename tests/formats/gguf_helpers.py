"""Small GGUF files whose ids show what llama.cpp does with a text."""

import gguf

import tokenizer
from tests.formats.format_helpers import BYTES, gpt2_spelling

ON_CHARACTERS = "gemma4 granite-embed-multi-311m sarvam-moe domyn-small mmbert soprano whitespace".split()
PROBE = (
    "It's o'so I'LL x'ſa camelCase ÉcoleÉtÉ Z\u0351o a\u200db go on 1234567 ab12345² x-ray `q` ~ (a|b)!\n/\n\n"
    "  [\u200cİ e\u0301_      你好カナ한국ㄅ\u3000\u3000。\ua000\ue000 \r\n\tIMGIMGABZ<sentinel:12> 5$$ \n  "
)


def write(path, model, tokens, types=None, name=None, architecture="llama", **keys):
    """Each of `keys` is written under tokenizer.ggml, with a dot for a double underscore."""
    writer = gguf.GGUFWriter(path, architecture)
    if name:
        writer.add_name(name)
    adders = {bool: writer.add_bool, int: writer.add_uint32, str: writer.add_string, list: writer.add_array}
    for key, value in {"model": model, "tokens": tokens, "token_type": types, **keys}.items():
        if value is not None:
            adders[type(value)]("tokenizer.ggml." + key.replace("__", "."), value)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    return path


def write_bytes(path, extra=(), merges=("a b",), **keys):
    """The 256 bytes, "ab", and then `extra`, which maps each token to its type."""
    extra = dict(extra)
    tokens = [*map(gpt2_spelling, BYTES), "ab", *extra]
    return write(path, "gpt2", tokens, [1] * 257 + [*extra.values()], merges=list(merges), **{"pre": "gpt-2", **keys})


def write_for_probe(path, name):
    """A vocabulary in which any two neighbours of PROBE merge, so that each word is one token, or a few if it is long.

    It starts with <s>, which is the BOS, and ends with "zz", which only a lookup of whole words can give.
    """
    if name in ON_CHARACTERS:
        texts = [PROBE, PROBE.replace(" ", "▁"), PROBE.lower(), *("▁" + line for line in PROBE.split("\n"))]
    else:
        texts = [gpt2_spelling(PROBE.encode())]
    runs = {text[at : at + size] for text in texts for at in range(len(text)) for size in range(1, 11)}
    runs = sorted(runs | {"z"}, key=lambda run: (len(run), run))
    merges = [f"{run[:cut]} {run[cut:]}" for run in runs if " " not in run for cut in range(1, len(run))]
    model = "whitespace" if name == "whitespace" else "gpt2"
    tokens = ["<s>", "<unk>", *runs, "zz"]
    return write(path, model, tokens, merges=merges, pre=name, bos_token_id=0, unknown_token_id=1)


def tokens_of(path, text):
    tok = tokenizer.load(path)
    return [tok.spec.tokens_by_id[id_] for id_ in tok.encode(text)]
