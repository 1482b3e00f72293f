"""The keywords of `load`, which are also the names of `--assume`, and their values."""

from base64 import b64encode

import pytest

import tokenizer
from tests.released.files import MERGES, SMALL, write

TEXT = "I'M aB 1234 x_y!?\n "
WORDS = {
    "gpt-2": "I|'|M| aB| 1234| x|_|y|!?|\n ",
    "qwen2": "I|'M| aB| |1|2|3|4| x|_y|!?\n| ",
    "llama-3": "I|'M| aB| |123|4| x|_y|!?\n| ",
    "cl100k": "I|'M| aB| |123|4| x|_y|!?\n| ",
    "tekken": "I|'M| a|B| |1|2|3|4| x|_y|!?\n| ",
    "o200k": "I'M| a|B| |123|4| x|_y|!?\n| ",
    "clip": "I|'|M|aB|1|2|3|4|x|_|y|!?",
    "leading-space": "I'M| aB| 1234| x_y!?|\n ",
    "gpt-2-digits": "I|'|M| aB| |1|2|3|4| x|_|y|!?|\n ",
    "whitespace": "I'M|aB|1234|x_y!?",
    "word-runs": "I|'|M|aB|1234|x_y|!?",
    "bert": "I|'|M|aB|1234|x|_|y|!|?",
    "none": "I'M aB 1234 x_y!?\n ",
    "[a-z]+|[0-9]{2}": "a|12|34|x|y",
}
SPELLINGS = {
    "text": bytes.decode,
    "utf-8": bytes.decode,
    "gpt-2": lambda data: data.decode("latin-1").replace(" ", "Ġ"),
    "byte-list": list,
    "hex": bytes.hex,
    "base64": lambda data: b64encode(data).decode(),
    "latin-1": lambda data: data.decode("latin-1"),
    "utf-8-or-latin-1": bytes.decode,
    "python": repr,
    "escapes": lambda data: "".join(f"\\x{byte:02x}" for byte in data),
    "private-use": lambda data: "".join(chr(0xE000 + byte) for byte in data),
}
HEX_OR_IDS = "68 65\n69 73\n61 74\n65 72\n"
OUT_OF_ORDER = [["ab", "c"], ["a", "b"], ["d", "e"], ["f", "g"]]
JOINED_DIFFERS = [["b", "c"], ["a", "b"], ["ab", "c"], ["d", "e"]]
TABLE = [[97 + n, 110, 256 + n] for n in (0, 2, 1, 3)]
PREFIXED = "t ##h\ni ##n\na ##n\no ##n\n"
MARKED = "a </w>\nb c\nd e\nf g\n"
# Each row gives a name, a file, a text, and the tokens under each value.
CHOICES = [
    ("spelling", "t h\nth e\ni n\na n\n", "thé", {"text": "th <unk>", "utf-8": "th Ã ©"}),
    ("merges_as", HEX_OR_IDS, "heDA", {"tokens": "he D A", "ids": "h e DA"}),
    ("merges_as", {"merges": ["th", "the", "at", "cat"]}, "thecat", {"joined": "the cat"}),
    ("columns", TABLE, "anna", {"left right new_id": "an n a", "right left -": "a n na"}),
    ("columns", [[2, "a", "b"], [1, "b", "c"], [3, "d", "e"], [0, "f", "g"]], "abc", {"rank left right": "a bc"}),
    ("merge_rule", OUT_OF_ORDER, "abc", {"pair": "abc", "in-order": "ab c"}),
    ("merge_rule", JOINED_DIFFERS, "abc", {"pair": "a bc", "joined": "abc"}),
    ("special_tokens", MERGES, "<a><b>", {"<a> <b>": "<a> <b>", "none": "< a > < b >"}),
    ("end_of_word", MARKED, "d", {"</w> separate": "d </w>", "</w> glued": "d</w>", "none": "d"}),
    ("continuing_prefix", PREFIXED, "thn", {"##": "th ##n"}),
    ("continuing_prefix", MERGES, "thn", {"none": "th n"}),
    ("first_byte_id", [[98, 99], [100, 101], [102, 103], [104, 105]], "abc", {"0": "a bc", "1": "ab c"}),
    ("lowercase", MERGES, "The", {"yes": "the", "no": "T h e"}),
    ("prefix_space", MERGES, "the", {"yes": "Ġthe", "no": "the"}),
]


@pytest.fixture(scope="module")
def every_piece(tmp_path_factory):
    """A rank file with each piece of TEXT, so that each word comes out as one token."""
    pieces = [TEXT[at : at + size].encode() for size in range(2, len(TEXT) + 1) for at in range(len(TEXT))]
    tokens = dict.fromkeys([*(bytes([byte]) for byte in range(256)), *pieces])
    lines = "".join(f"{b64encode(token).decode()} {rank}\n" for rank, token in enumerate(tokens))
    return write(tmp_path_factory.mktemp("ranks") / "ranks.tiktoken", lines)


@pytest.mark.parametrize("pattern", WORDS)
def test_each_pattern_splits_as_it_did(every_piece, pattern):
    tokens = tokenizer.load(every_piece, pattern=pattern).trace(TEXT).tokens
    assert "|".join(TEXT[slice(*token.span)] for token in tokens) == WORDS[pattern]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling_is_read(tmp_path, spelling):
    merges = [(b"t", b"h"), (b"th", b"e"), (b" ", b"the"), (b"a", b"t")]
    path = write(tmp_path / "merges.json", {"merges": [list(map(SPELLINGS[spelling], pair)) for pair in merges]})
    tokens = tokenizer.load(path, spelling=spelling).trace("at the").tokens
    assert [token.text for token in tokens] == ["at", " the" if spelling == "text" else "Ġthe"]


@pytest.mark.parametrize(
    ("name", "value", "content", "text", "expected"),
    [
        pytest.param(name, value, content, text, expected.split(), id=f"{name}={value}")
        for name, content, text, values in CHOICES
        for value, expected in values.items()
    ],
)
def test_each_value_gives_its_tokens(cli, tmp_path, name, value, content, text, expected):
    path = write(tmp_path / "merges", content)
    assert [token.text for token in tokenizer.load(path, **{name: value}).trace(text).tokens] == expected
    assert cli("encode", path, "--assume", f"{name}={value}", "--text", text, "--json").json["tokens"] == expected


@pytest.mark.parametrize("command", ["convert", "repair"])
def test_assumptions_reach_the_saved_file(cli, tmp_path, command):
    assume = ["--assume", "lowercase=yes", "--assume", "prefix_space=yes"]
    assert cli(command, write(tmp_path / "merges.txt", MERGES), *assume, "-o", tmp_path / "out.json").exit_code == 0
    assert tokenizer.load(tmp_path / "out.json").encode("The") == [258]


def test_assumptions_reach_stats_and_check(cli, tmp_path):
    path = write(tmp_path / "merges.txt", MERGES)
    assert cli("stats", path, "--assume", "special_tokens=<a> <b>", "--json").json["tokens"] == 264
    for pattern, found in ("gpt-2", False), (".", True):
        findings = cli("check", path, "--assume", f"pattern={pattern}", "--json").json["findings"]
        assert any(finding["rule"] == "token-crosses-split" for finding in findings) is found


def test_an_assumption_that_does_not_apply_is_an_error(cli):
    with pytest.raises(tokenizer.LoadError):
        tokenizer.load(SMALL, spelling="hex")
    assert cli("stats", SMALL, "--assume", "spelling=hex").exit_code == 2
