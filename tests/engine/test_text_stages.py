"""Each normalizer, pre-tokenizer and decoder against the reference library."""

import json
import random
from itertools import product

import pytest

from tests.awkward import awkward_strings
from tests.engine.twins import ours, split, stage, twins
from tokenizer.engine.stages.decoders import DECODERS
from tokenizer.engine.stages.normalizers import NORMALIZERS
from tokenizer.engine.stages.pre_tokenizers import PRE_TOKENIZERS
from tokenizer.errors import LoadError

BOTH = (False, True)
BEHAVIORS = ["Removed", "Isolated", "Contiguous", "MergedWithPrevious", "MergedWithNext"]
SHORT_TEXTS = ["".join(letters) for length in range(1, 5) for letters in product("a- ", repeat=length)]
TEXTS = SHORT_TEXTS + awkward_strings(300, seed=1)

NORMALIZER_CASES = [
    *map(stage, ["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "Nmt", "ByteLevel"]),
    *(stage("Strip", strip_left=left, strip_right=right) for left, right in product(BOTH, BOTH)),
    *(stage("Prepend", prepend=text) for text in ("▁", "<>")),
    *(
        stage("Replace", pattern=pattern, content=content)
        for pattern in ({"String": " "}, {"String": "--"}, {"String": "."}, {"Regex": r"\s+"}, {"Regex": "(a)-"})
        for content in ("", "▁", r"$1\1")
    ),
    *(stage("Replace", pattern={"Regex": pattern}, content="_") for pattern in ("a*", "$", "(?<=a)")),
    *(
        stage("BertNormalizer", clean_text=clean, handle_chinese_chars=clean, lowercase=lower, strip_accents=strip)
        for clean, lower, strip in product(BOTH, BOTH, (None, *BOTH))
    ),
    stage("Sequence", normalizers=[stage("NFD"), stage("Sequence", normalizers=[stage("StripAccents")])]),
]
PRE_TOKENIZER_CASES = [
    *map(stage, ["BertPreTokenizer", "Whitespace", "WhitespaceSplit", "UnicodeScripts", "Punctuation", "FixedLength"]),
    *(stage("ByteLevel", add_prefix_space=a, use_regex=b, trim_offsets=True) for a, b in product(BOTH, BOTH)),
    *(
        stage("Metaspace", replacement=marker, prepend_scheme=scheme, split=cuts)
        for marker, scheme, cuts in product("▁-", ("always", "first", "never"), BOTH)
    ),
    stage("Metaspace", replacement="^", add_prefix_space=True),
    *(stage("Punctuation", behavior=behavior) for behavior in BEHAVIORS),
    *(stage("Digits", individual_digits=individual) for individual in BOTH),
    stage("CharDelimiterSplit", delimiter="-"),
    stage("FixedLength", length=2),
    *(split(*case) for case in product(["-", "(-)+| ", "-*", "", "(?=a)", "|a"], BEHAVIORS, BOTH)),
    *(stage("Split", pattern={"String": text}, behavior="Isolated", invert=False) for text in (".", "a-", "")),
    *(
        stage("Sequence", pretokenizers=[stage("WhitespaceSplit"), second])
        for second in (
            stage("Metaspace", replacement="▁", prepend_scheme="first"),
            stage("Metaspace", replacement="▁"),
            stage("ByteLevel", add_prefix_space=True, trim_offsets=True),
        )
    ),
]
DECODER_CASES = [
    None,
    *map(stage, ["ByteFallback", "Fuse"]),
    stage("ByteLevel", add_prefix_space=True, trim_offsets=True),
    *(stage("Metaspace", replacement="▁", prepend_scheme=scheme) for scheme in ("always", "first", "never")),
    *(stage("Replace", pattern=pattern, content="_") for pattern in ({"String": "▁"}, {"Regex": "a+"}, {"Regex": "$"})),
    stage("BPEDecoder", suffix="</w>"),
    *(stage("WordPiece", prefix="##", cleanup=cleanup) for cleanup in BOTH),
    *(stage("CTC", pad_token="<pad>", word_delimiter_token="|", cleanup=cleanup) for cleanup in BOTH),
    *(stage("Strip", content="a", start=start, stop=stop) for start, stop in ((1, 0), (0, 1), (2, 0))),
    stage("Sequence", decoders=[]),
    stage("Sequence", decoders=[stage("ByteFallback"), stage("Fuse"), stage("Strip", content="▁", start=1, stop=0)]),
]
DECODED_TOKENS = [
    *"aab baa ▁ ▁a▁b ## ##a ####b b</w> </w> . ? n't 's ' | <pad> x<pad> Ġa Ã © é 你 Ġ你".split(),
    *"<0x41> <0xC3> <0xA9> <0xc3> <0xFF> <0xZZ> <0x00>".split(),
    *["do not", "a ' b", " ,"],
]


def assert_normalizes_alike(normalizer):
    engine, library = twins(normalizer=normalizer)
    for text in TEXTS:
        expected = library.normalizer.normalize_str(text)
        assert engine.pipeline.normalize(text) == expected, ascii(text)
        assert "".join(piece.text for piece in engine.trace(text).snapshots[-1].items) == expected, ascii(text)


@pytest.mark.parametrize("normalizer", NORMALIZER_CASES, ids=str)
def test_normalizer(normalizer):
    assert_normalizes_alike(normalizer)


def test_precompiled_normalizer(hub_file):
    assert_normalizes_alike(json.loads(hub_file("google-t5/t5-small").read_bytes())["normalizer"])


@pytest.mark.parametrize("pre_tokenizer", PRE_TOKENIZER_CASES, ids=str)
def test_pre_tokenizer(pre_tokenizer):
    engine, library = twins(pre_tokenizer=pre_tokenizer)
    for text in TEXTS[: 160 if pre_tokenizer["type"] == "Split" else None]:
        expected = [word for word, _ in library.pre_tokenizer.pre_tokenize_str(text) if word]
        assert engine.pipeline.pre_tokenize(text) == expected, ascii(text)
        assert [piece.text for piece in engine.trace(text).snapshots[-1].items] == expected, ascii(text)


@pytest.mark.parametrize("decoder", DECODER_CASES, ids=str)
def test_decoder(decoder):
    vocab = {token: id_ for id_, token in enumerate(DECODED_TOKENS)}
    engine, library = twins({"type": "WordLevel", "vocab": vocab, "unk_token": "."}, decoder=decoder)
    rng = random.Random(0)
    for _ in range(500):
        ids = rng.choices(range(len(vocab) + 1), k=rng.randint(1, 6))
        if min(ids) < len(vocab):  # some of the library's decoders panic on no tokens
            assert engine.decode(ids) == library.decode(ids, skip_special_tokens=False), ids
    assert engine.decode([]) == ""


def test_every_stage_is_compared():
    def types(cases):
        return {case["type"] for case in cases if case}

    assert set(NORMALIZERS) - types(NORMALIZER_CASES) == {"Precompiled", "SentencePiece"}
    assert set(PRE_TOKENIZERS) <= types(PRE_TOKENIZER_CASES)
    assert set(DECODERS) - types(DECODER_CASES) == {"SentencePiece"}


@pytest.mark.parametrize("section", ["normalizer", "pre_tokenizer", "post_processor", "decoder"])
def test_an_unknown_stage_is_refused_by_name(section):
    with pytest.raises(LoadError, match=f"'Frobnicate' at /{section} is unknown"):
        ours(**{section: stage("Frobnicate")})


@pytest.mark.parametrize(
    ("pre_tokenizer", "message"),
    [
        (stage("Sequence", pretokenizers=[stage("Whitespace"), stage("Odd")]), "/pre_tokenizer/pretokenizers/1"),
        (stage("Digits"), "individual_digits is missing"),
        (stage("Digits", individual_digits="yes"), "true or false"),
        (stage("CharDelimiterSplit", delimiter="ab"), "one character"),
        (stage("FixedLength", length=0), "at least 1"),
        (split("a", "Sideways"), "Sideways"),
        (split("(a"), "not valid"),
    ],
)
def test_a_wrong_field_is_named(pre_tokenizer, message):
    with pytest.raises(LoadError, match=message):
        ours(pre_tokenizer=pre_tokenizer)


@pytest.mark.parametrize(
    "sections",
    [
        {"normalizer": stage("NFKC")},
        {"normalizer": stage("NFD")},
        {"normalizer": stage("StripAccents")},
        {"normalizer": stage("BertNormalizer", clean_text=True, handle_chinese_chars=True, lowercase=True)},
        {"pre_tokenizer": stage("Punctuation")},
        {"pre_tokenizer": stage("BertPreTokenizer")},
        {"pre_tokenizer": stage("UnicodeScripts")},
        {"pre_tokenizer": stage("ByteLevel", add_prefix_space=False, trim_offsets=True)},
    ],
    ids=str,
)
def test_characters_newer_than_the_librarys_unicode_tables(sections):
    engine, library = twins(**sections)
    for character in "\u2e52\u2e43\u32ff\ua7f2\u07fd\u08d4\u0890\u088f\U00011938\U0001f999":
        text = f"a{character}\u0334 ﬁé{character}b"
        if library.normalizer:
            expected = [library.normalizer.normalize_str(text)]
            assert [engine.pipeline.normalize(text)] == expected, ascii(text)
        else:
            expected = [word for word, _ in library.pre_tokenizer.pre_tokenize_str(text)]
            assert engine.pipeline.pre_tokenize(text) == expected, ascii(text)
        assert [piece.text for piece in engine.trace(text).snapshots[-1].items] == expected, ascii(text)
