"""Model options, added tokens and post-processing against the reference library, on generated tokenizers."""

import random
from itertools import product

import pytest

from tests.engine.twins import added, assert_same, bpe, ours, stage, twins
from tokenizer.errors import EncodeError

BOTH = (False, True)


def texts(rng, parts, count=30):
    return ["".join(rng.choices(parts, k=rng.randint(0, 9))) for _ in range(count)]


def random_merges(rng, tokens, prefix="", count=14):
    """Some are repeated, and some come before the merge that makes one of their parts."""
    tokens, merges = list(tokens), []
    for _ in range(count):
        left, right = rng.choice(tokens), rng.choice([token for token in tokens if token.startswith(prefix)])
        merges.append((left, right))
        tokens.append(left + right[len(prefix) :])
    merges += rng.choices(merges, k=2)
    rng.shuffle(merges)
    return merges


@pytest.mark.parametrize(
    ("unk", "fuse_unk", "byte_fallback", "prefix", "suffix", "ignore_merges"),
    list(product((None, "?"), BOTH, BOTH, ("", "#"), ("", "$"), BOTH)),
)
def test_bpe_options(unk, fuse_unk, byte_fallback, prefix, suffix, ignore_merges):
    rng = random.Random(0)
    options = {"unk_token": unk, "fuse_unk": fuse_unk, "byte_fallback": byte_fallback, "ignore_merges": ignore_merges}
    options |= {"continuing_subword_prefix": prefix} if prefix else {}
    options |= {"end_of_word_suffix": suffix} if suffix else {}
    for _ in range(4):
        letters = [start + letter + end for start, letter, end in product({"": 0, prefix: 0}, "ab", {"": 0, suffix: 0})]
        tokens = [*letters, "?", "c", "<0xC3>", "<0xA9>", "<0x23>", "<0x24>", "bb"]
        model = bpe(tokens, random_merges(rng, tokens + letters * 2, prefix), **options)
        assert_same(*twins(model, pre_tokenizer=stage("WhitespaceSplit")), texts(rng, "aaabbbcéZ ", 20))


@pytest.mark.parametrize("seed", range(20))
def test_tokens_that_share_an_id_merge_alike(seed):
    rng = random.Random(seed)
    model = bpe("abc", random_merges(rng, "abc"))
    for _ in range(3):
        first, second = rng.sample(list(model["vocab"]), 2)
        model["vocab"][first] = model["vocab"][second]
    engine, library = twins(model)
    for text in texts(rng, "abc"):
        assert engine.encode(text) == engine.trace(text).ids == library.encode(text).ids, text


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("ignore_merges", BOTH)
def test_bpe_with_no_pre_tokenizer(seed, ignore_merges):
    rng = random.Random(seed)
    model = bpe(
        "ab ?", random_merges(rng, "ab ?", count=8), ignore_merges=ignore_merges, unk_token=[None, "?"][seed % 2]
    )
    assert_same(*twins(model), texts(rng, "aabb  Z"))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("byte_fallback", BOTH)
def test_unigram(seed, byte_fallback):
    rng = random.Random(seed)
    tokens = ["<unk>", "<0xC3>", "<0xA9>", "<0x63>", *filter(None, (text[:3] for text in texts(rng, "aabbc", 12)))]
    vocab = [[token, -rng.choice((1.0, 2.0, 3.0, 0.1, 0.2, 0.3, rng.random()))] for token in tokens]
    model = {"type": "Unigram", "vocab": vocab, "unk_id": 0, "byte_fallback": byte_fallback}
    assert_same(*twins(model), texts(rng, [*"aaabbbcéZ", "<unk>"]))


@pytest.mark.parametrize("prefix", ["##", ""])
def test_wordpiece(prefix):
    tokens = dict.fromkeys(["?", "a", "ab", "abc", "é", *(prefix + token for token in ("a", "b", "bc", "é"))])
    model = {
        "type": "WordPiece",
        "vocab": {token: id_ for id_, token in enumerate(tokens)},
        "unk_token": "?",
        "continuing_subword_prefix": prefix,
        "max_input_chars_per_word": 4,
    }
    assert_same(*twins(model, pre_tokenizer=stage("WhitespaceSplit")), texts(random.Random(0), "aabbcé# ", 300))


def test_word_level():
    model = {"type": "WordLevel", "vocab": {"?": 0, "a": 1, "ab": 5}, "unk_token": "?"}
    assert_same(*twins(model, pre_tokenizer=stage("WhitespaceSplit")), texts(random.Random(0), "ab "))


@pytest.mark.parametrize(
    "model",
    [
        bpe("a", unk_token="?"),
        {"type": "WordLevel", "vocab": {"a": 0}, "unk_token": "?"},
        {"type": "Unigram", "vocab": [["a", -1.0]], "unk_id": None},
    ],
)
def test_a_missing_unknown_token_is_an_error_once_it_is_needed(model):
    engine = ours(model)
    assert engine.encode("a") == [0]
    for run in (engine.encode, engine.trace):
        with pytest.raises(EncodeError, match="'Z' is not in the vocabulary"):
            run("Z")


@pytest.mark.parametrize("flags", list(product(BOTH, repeat=4)), ids=str)
@pytest.mark.parametrize(
    "sections",
    [
        {},
        {"normalizer": stage("Lowercase")},
        {"normalizer": stage("Prepend", prepend="▁")},
        {"pre_tokenizer": stage("Metaspace", replacement="▁", prepend_scheme="first")},
        {
            "normalizer": stage("Strip", strip_left=True, strip_right=True),
            "pre_tokenizer": stage("Metaspace", replacement="▁", prepend_scheme="first", split=False),
        },
    ],
    ids=lambda sections: "+".join(section["type"] for section in sections.values()),
)
def test_added_token_flags(flags, sections):
    flags = dict(zip(["single_word", "lstrip", "rstrip", "normalized"], flags, strict=True))
    tokens = [added("<X>", special=True, **flags), added("<X>b", **flags), added("ab", **flags), added("b<")]
    parts = ["<X>", "<X>", "<x>", "a", "b", " ", " ", "\n", "_", "é", "-", "\x1c"]
    assert_same(*twins(bpe("ab<>Xx▁ \n_é-\x1c"), added_tokens=tokens, **sections), texts(random.Random(0), parts, 50))


def test_added_tokens_get_the_ids_that_the_library_gives():
    tokens = [added("<a>", 90), added("b", 91), added("<a>", 92), added("", 93), added("<b>", 0)]
    for vocab in ({"a": 0, "b": 1}, {"a": 0, "b": 7}):
        assert_same(*twins(bpe(vocab), added_tokens=tokens), ["a<a>b<b>"])


def piece(kind, id_):
    return {kind: {"id": id_, "type_id": 0}}


def template(*names):
    single = [piece("Sequence" if name == "A" else "SpecialToken", name) for name in names]
    table = {name: {"id": name, "ids": ids, "tokens": [name] * len(ids)} for name, ids in (("<", [2]), (">", [3, 3]))}
    pair = [piece("Sequence", "A"), piece("Sequence", "B")]
    return stage("TemplateProcessing", single=single, pair=pair, special_tokens=table)


BERT = stage("BertProcessing", cls=["<", 2], sep=[">", 3])
BYTE_LEVEL = stage("ByteLevel", add_prefix_space=True, trim_offsets=True)
POST_PROCESSORS = [
    None,
    BERT,
    BYTE_LEVEL,
    stage("RobertaProcessing", cls=["<", 2], sep=[">", 3], trim_offsets=True, add_prefix_space=True),
    template("<", "A", ">"),
    template("A", "<", "A"),
    template("<"),
    stage("Sequence", processors=[BYTE_LEVEL, template("<", "A")]),
    stage("Sequence", processors=[BERT, BERT]),
]


@pytest.mark.parametrize("post_processor", POST_PROCESSORS, ids=lambda case: case and case["type"])
def test_post_processor_with_truncation_and_padding(post_processor):
    truncations = [
        {"max_length": length, "direction": side, "strategy": "LongestFirst", "stride": 0}
        for length, side in product((1, 2, 5), ("Left", "Right"))
    ]
    pad = {"pad_id": 4, "pad_type_id": 0, "pad_token": "_"}
    paddings = [
        {"strategy": strategy, "direction": side, "pad_to_multiple_of": multiple, **pad}
        for strategy, side, multiple in product(("BatchLongest", {"Fixed": 6}), ("Left", "Right"), (None, 4))
    ]
    for truncation, padding in product([None, *truncations], [None, *paddings]):
        pair = twins(bpe("ab<>_"), post_processor=post_processor, truncation=truncation, padding=padding)
        assert_same(*pair, ["", "a", "abb", "aababbbaa"])


def test_of_two_added_tokens_that_normalize_alike_the_first_is_found():
    # tokenizers takes either, from one run to the next.
    tokens = [added("AB", 2, normalized=True), added("Ab", 3, normalized=True)]
    assert ours(added_tokens=tokens, normalizer=stage("Lowercase")).encode("aab") == [0, 2]
