"""GGUF records only a name for its pre-tokenizer. This is how llama.cpp cuts text for each name.

The patterns say what llama.cpp really does, which is not always what the model's own pattern says. Its regular
expressions see only whether a character outside ASCII is a letter, a mark and so on, and never its case. Some of its
splits are written by hand.
"""

import re

from tokenizer.engine.text.patterns import KNOWN_PATTERNS, TRUSTED_PATTERNS
from tokenizer.formats import building
from tokenizer.spec import Stage


def _ranges(codes: str) -> str:
    """The members of a character class, from code points in hexadecimal."""
    return re.sub(r"(\w+)\s*", r"\\x{\1}", codes.strip())


_CASED_LETTER_CODES = """
41-5A 61-7A B5 C0-D6 D8-F6 F8-1BA 1BC-1BF 1C4-293 295-2AF 370-373 376 377 37B-37D 37F 386 388-38A 38C 38E-3A1
3A3-3F5 3F7-481 48A-52F 531-556 10A0-10C5 13A0-13F5 13F8-13FD 1C90-1CBA 1CBD-1CBF 1D00-1D2B 1D6B-1D77 1D79-1D9A
1E00-1F15 1F18-1F1D 1F20-1F45 1F48-1F4D 1F50-1F57 1F59 1F5B 1F5D 1F5F-1F7D 1F80-1FB4 1FB6-1FBC 1FBE 1FC2-1FC4
1FC6-1FCC 1FD0-1FD3 1FD6-1FDB 1FE0-1FEC 1FF2-1FF4 1FF6-1FFC 2102 2107 210A-2113 2115 2119-211D 2124 2126 2128
212A-212D 212F-2134 2139 213C-213F 2145-2149 214E 2183 2184 2C00-2C7B 2C7E-2CE4 2CEB-2CEE 2CF2 2CF3 A640-A66D
A680-A69B A722-A76F A771-A787 A78B-A78E AB70-ABBF FB00-FB06 FB13-FB17 FF21-FF3A FF41-FF5A 10400-1044F 104B0-104D3
104D8-104FB 10C80-10CB2 10CC0-10CF2 118A0-118DF 1E900-1E943
"""
_HAN = _ranges("4E00-9FFF 3400-4DBF 20000-2A6DF 2A700-2EBEF F900-FAFF 2F800-2FA1F")
_HAN_AND_KANA = _ranges("4E00-9FA5 3040-30FF")
# The third range was surely meant to start at F900.
_ASIAN = _ranges(
    "4E00-9FFF 3400-4DBF 8C48-FAFF 3040-30FF FF65-FF9F 2F00-2FDF E40-EFF 1780-17FF 1000-109F AA60-AA7F A9E0-A9FF "
    "1100-11FF"
)
# llama.cpp turns whitespace outside ASCII into a vertical tab before it matches, so no range holds any.
_DEEPSEEK_CJK = rf"[{_ranges('800-9FA5 AC00-D7FF')}&&\S]+"

_CONTRACTION = "(?:'[sS]|'[tT]|'[rR][eE]|'[vV][eE]|'[mM]|'[lL][lL]|'[dD])"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_WORD = rf"{_LEAD}\p{{L}}+"
_MARKED_WORD = rf"{_LEAD}[\p{{L}}\p{{M}}]+"
_UPPER, _LOWER = r"[\p{L}\p{M}&&[^a-z]]", r"[\p{L}\p{M}&&[^A-Z]]"
_CASED_WORDS = [f"{_LEAD}{_UPPER}*{_LOWER}+", f"{_LEAD}{_UPPER}+{_LOWER}*"]
_DIGIT, _DIGITS = r"\p{N}", r"\p{N}{1,3}"
_DIGITS_FROM_RIGHT = r"(?<!\p{N})\p{N}{1,2}(?=(?:\p{N}{3})*(?!\p{N}))|\p{N}{3}"
# This split cuts after each group of digits, and never before the first.
_AFTER_DIGITS = rf"\P{{N}}+(?:{_DIGITS_FROM_RIGHT})?|{_DIGITS_FROM_RIGHT}"
_SIGNS = r" ?[^\s\p{L}\p{N}]+"
_SIGNS_AND_BREAKS, _SIGNS_AND_SLASHES = _SIGNS + r"[\r\n]*", _SIGNS + r"[\r\n/]*"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_LINES = r"[^\n]+|\n+"


def _either(*choices: str) -> str:
    return "|".join(choices)


def _like_llama_3(
    word: str = _WORD, digits: str = _DIGITS, signs: str = _SIGNS_AND_BREAKS, spaces: str = _SPACES
) -> str:
    return _either(_CONTRACTION, word, digits, signs, spaces)


_GPT2 = KNOWN_PATTERNS["gpt-2"]
_QWEN2 = _like_llama_3(digits=_DIGIT)
_BLOOM = r" ?[^(\s|.,!?…。，、।۔،)]+"
_DEEPSEEK_WORDS = r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+"
_DEEPSEEK_V3 = _either(_DEEPSEEK_WORDS, r" ?[\p{P}\p{S}]+[\r\n]*", _SPACES)
# Where a pattern names \p{Lu} or \p{Ll}, llama.cpp takes each for any letter, so camelCase stays whole.
_CASELESS_WORD = f"{_MARKED_WORD}{_CONTRACTION}?"
_HALVING_SPACES = [rf"\s{{{count}}}(?!\S)" for count in (512, 256, 128, 64, 32, 16, 8, 4, "1,2")]
_RAON_LETTER = rf"[\p{{L}}&&[^{_HAN_AND_KANA}]]"
_PUNCTUATION = r"\p{P}$+<=>^~|"
# llama.cpp cuts four times: at punctuation, by GPT-2's pattern, at runs of digits, and at each three ASCII digits.
# This gives the same words in one pass, which is many times quicker.
_FALLBACK = _either(
    f"[{_PUNCTUATION}]+",
    r" ?\p{L}+| (?=\p{N})|[0-9]{3}|(?:(?![0-9]{3})\p{N})+",
    rf" ?[^\s\p{{L}}\p{{N}}{_PUNCTUATION}]+|\s+(?![^\s{_PUNCTUATION}])|\s+",
)

_FAMILIES = {
    "default": [_FALLBACK],
    "gpt-2 phi-2 mpt olmo jais jina-es jina-de jina-v1-en jina-v2-es jina-v2-de jina-v2-code roberta-bpe gigachat "
    "a.x-4.0 mellum modern-bert exaone4 trillion granite-docling": [_GPT2],
    "starcoder refact command-r smollm codeshell exaone minerva-7b mellum2": [_DIGIT, _GPT2],
    "falcon": [r"[\p{P}$+<=>^~|`]+", _GPT2, "[0-9][0-9][0-9]"],
    "chameleon": [
        "<sentinel:[0-9]+>",
        "IMGIMG[A-I]{1,4}Z",
        r"[\t\n]| {4}| {2}",
        _DIGIT,
        r"[\p{P}!-/:-@\[-`{-~]",
        _GPT2,
    ],
    "llama3 llama-v3 llama-bpe falcon3 falcon-h1 midm-2.0 jina-v5-nano lfm2 dbrx smaug-bpe chatglm-bpe glm4 glm5": [
        _like_llama_3()
    ],
    "jais-2": [_like_llama_3(spaces=_either(r"\s*[\r\n]+", *_HALVING_SPACES, r"\s"))],
    "k2-horizon": [r"'\x{17F}|" + _like_llama_3(word=_LEAD + r"[\p{L}\p{M}\x{200C}\x{200D}]+")],
    "minicpm5": [_DIGITS, _like_llama_3(digits=r"\p{N}+")],
    "qwen2 deepseek-r1-qwen stablelm2 kormo f2llmv2 domyn-edge megrez hunyuan solar-open grok-2 bailingmoe "
    "bailingmoe2 llada-moe": [_QWEN2],
    "qwen35": [_like_llama_3(_MARKED_WORD, _DIGIT, r" ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*")],
    "seed-coder": [_like_llama_3(digits=_DIGIT, signs=_SIGNS)],
    "ufakzeka": [_either(_WORD, _DIGIT, _SIGNS_AND_BREAKS, _SPACES)],
    "laguna": [_LINES, _QWEN2],
    "exaone-moe": [_like_llama_3(_LEAD + r"\p{L}(?:[\p{L}\p{M}]| \p{L})*", _DIGIT, _SIGNS + r"[\r\n/]?")],
    "gpt-4o llama4 kanana2 talkie minimax-m2 inkling2 granite-embed-multi-97m": [
        _either(*(f"{word}{_CONTRACTION}?" for word in _CASED_WORDS), _DIGITS, _SIGNS_AND_SLASHES, _SPACES)
    ],
    "tekken pixtral nemotron-3.5-embed": [_either(*_CASED_WORDS, _DIGIT, _SIGNS_AND_SLASHES, _SPACES)],
    "tekken-num3": [_either(*_CASED_WORDS, _DIGITS_FROM_RIGHT, _SIGNS_AND_SLASHES, _SPACES)],
    "tiny_aya cohere2moe": [_AFTER_DIGITS, _either(_CASELESS_WORD, _DIGITS, _SIGNS_AND_SLASHES, _SPACES)],
    "youtu": [
        _either(
            f"[{_ranges('AC00-D7A3 3131-318E')}]+",
            f"[！…“”‘’—：；，{_ranges('3001-303F FE30-FE4F')}]+",
            f"[{_ranges('3105-312F')}]+",
            f"[{_HAN_AND_KANA}]+",
        ),
        _either(_CASELESS_WORD, _DIGIT, _SIGNS_AND_SLASHES, _SPACES),
    ],
    "flint": [_DIGITS, f"[{_HAN_AND_KANA}]+", _either(_CASELESS_WORD, r" ?[\p{P}\p{S}]+[\r\n]*", _SPACES)],
    "kimi-k2": [
        _either(f"[{_HAN}]+", rf"{_LEAD}[\p{{L}}&&[^{_HAN}]]+{_CONTRACTION}?", _DIGITS, _SIGNS_AND_BREAKS, _SPACES)
    ],
    "raon": [
        _either(
            f" ?[{_HAN_AND_KANA}]+",
            rf" ?{_RAON_LETTER}(?: ?{_RAON_LETTER}|\p{{M}})*",
            _DIGITS_FROM_RIGHT,
            _SIGNS_AND_SLASHES,
            _SPACES,
        )
    ],
    "deepseek-coder": [r"[\r\n]", r"\s?\p{L}+", r"\s?\p{P}+", _DEEPSEEK_CJK, _DIGIT],
    "deepseek-llm": [
        r"[\r\n]",
        rf"\s?[{_ranges(_CASED_LETTER_CODES)}]+",
        rf"\s?[!-/:-~{_ranges('FF01-FF0F FF1A-FF5E 2018-201F 3001 3002')}]+",
        r"\s+\z",
        _DEEPSEEK_CJK,
        r"\p{N}+",
    ],
    "deepseek-v3 hunyuan-dense hy_v4 joyai-llm": [_DIGITS, f"[{_HAN_AND_KANA}]+", _DEEPSEEK_V3],
    "spark2_5": [
        _DIGITS,
        f"[{_HAN_AND_KANA}]+",
        _either(_DEEPSEEK_WORDS, r" ?[\p{P}\p{S}]+|[\r\n]|\s+(?!\S)|\s+"),
        _DIGIT,
    ],
    "afmoe": [_AFTER_DIGITS, f"[{_ASIAN}]+", _DEEPSEEK_V3],
    "bloom poro-chat gpt3-finnish": [_BLOOM],
    "viking": [_BLOOM, _DIGIT],
    "superbpe": [r"\p{N}+", "(?=(?:[0-9]{3})+(?![0-9]))"],
    "zonos3": [_either(_DIGITS, r" ?[^\s\p{L}\p{N}]{2,}[\r\n/]*", r" +(?!\S)")],
    "gemma4 granite-embed-multi-311m sarvam-moe domyn-small mmbert": [_LINES],
    "soprano": [_DIGIT, r"\s+|[\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]+"],
    "whitespace": [r"\S+"],
}

# Each pattern cuts the pieces that the one before it left.
PATTERNS = {name: patterns for names, patterns in _FAMILIES.items() for name in names.split()}
TRUSTED_PATTERNS.update(*(PATTERNS[name] for name in ("llama3", "qwen2", "gpt-4o", "tekken", "deepseek-coder")))
TRUSTED_PATTERNS.update(pattern for pattern in PATTERNS["deepseek-llm"] if pattern != r"\s+\z")  # that one is quadratic


def splits(name: str, on_bytes: bool) -> list[Stage]:
    each_digit: Stage = {"type": "Digits", "individual_digits": True}  # the same cut as the pattern, and quicker
    stages = [each_digit if pattern == _DIGIT else building.split(pattern) for pattern in PATTERNS[name]]
    return [*stages, building.byte_level()] if on_bytes else stages
