"""tokenizer.json "2.0", which tokenizers 1.0 writes, gives the ids of that library."""

import json
from itertools import product

import pytest
import tokenizers

import tokenizer
from tests.awkward import awkward_strings
from tests.formats.format_helpers import CORPUS, TEXTS, differences, opened
from tokenizer.formats import writing


def check_version_2(tokenizers_1, source, tmp_path):
    texts = awkward_strings(200, extra=["</s>", "<s>", "[SEP]", "<|endoftext|>", "<mask>"])
    written = tmp_path / "2.0.json"
    theirs = tokenizers_1(source, texts, save_as=written)
    tok = tokenizer.load(written)
    assert tok.spec.format == 'tokenizer.json "2.0"'
    assert not differences(tok.encode, theirs, texts)
    converted = tokenizers.Tokenizer.from_str(writing.write(tok.spec).data.decode())
    assert not differences(lambda text: converted.encode(text).ids, theirs, texts)


@pytest.mark.parametrize("name", ["llama2-phi3", "clip", "llama3-style-small", "old-latex-ocr", "tortoise"])
def test_files_written_by_tokenizers_1(tokenizers_1, shared, tmp_path, name):
    check_version_2(tokenizers_1, shared / f"hf-{name}" / "tokenizer.json", tmp_path)


@pytest.mark.parametrize("name", ["google-bert/bert-base-uncased", "google-t5/t5-small", "FacebookAI/roberta-base"])
def test_hub_files_written_by_tokenizers_1(tokenizers_1, hub_file, tmp_path, name):
    check_version_2(tokenizers_1, hub_file(name), tmp_path)


METASPACE = {"type": "Metaspace", "replacement": "▁"}


@pytest.mark.parametrize(
    "pre_tokenizer",
    [
        {**METASPACE, "prepend_scheme": "first", "split": False},
        {**METASPACE, "prepend_scheme": "always", "split": True},
        {**METASPACE, "prepend_scheme": "never", "split": True},
        {"type": "ByteLevel", "add_prefix_space": True, "trim_offsets": True, "use_regex": True},
        {"type": "ByteLevel", "add_prefix_space": True, "trim_offsets": True, "use_regex": False},
    ],
    ids=lambda stage: "-".join(map(str, stage.values())),
)
def test_stages_that_tokenizers_1_restates(tokenizers_1, tmp_path, pre_tokenizer):
    empty = {"pre_tokenizer": pre_tokenizer, "model": {"type": "BPE", "vocab": {}, "merges": []}}
    trained = tokenizers.Tokenizer.from_str(json.dumps(empty))
    trainer = tokenizers.trainers.BpeTrainer(vocab_size=300, special_tokens=["</s>"], show_progress=False)
    trained.train_from_iterator(CORPUS.splitlines(), trainer)
    trained.save(str(tmp_path / "1.0.json"))
    check_version_2(tokenizers_1, tmp_path / "1.0.json", tmp_path)


BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": False}
GPT2_IN_RUST = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
AT_MARKER = {"type": "Split", "pattern": {"String": "▁"}, "behavior": "MergedWithNext", "invert": False}


def in_turn(*stages):
    return {"type": "Sequence", "pretokenizers": stages}


def split(pattern):
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}


def marking(prepend, whitespace_match="only_space"):
    return {"type": "Metaspace", "replacement": "▁", "prepend": prepend, "whitespace_match": whitespace_match}


# A pre-tokenizer of "1.0", and the piece_normalizer and pre_tokenizer that tokenizers 1.0.0 saves in its place
RESTATED = {
    "bytes with a prefix space": (
        {**BYTE_LEVEL, "add_prefix_space": True, "use_regex": True},
        {"type": "PrefixSpace"},
        {"type": "Split", "pattern": {"Regex": {"pattern": GPT2_IN_RUST, "syntax": "fancy_regex"}}},
    ),
    "bytes with a pattern": (
        in_turn(split(r" ?\p{L}+"), BYTE_LEVEL),
        None,
        in_turn(split({"pattern": r" ?\p{L}+", "syntax": "oniguruma"})),
    ),
    "marker first": ({**METASPACE, "prepend_scheme": "first", "split": False}, marking("first"), None),
    "marker always": (METASPACE, marking("always"), AT_MARKER),
    "any whitespace": (in_turn({"type": "WhitespaceSplit"}, METASPACE), marking("always", "any_unicode"), AT_MARKER),
}


@pytest.mark.parametrize("name", RESTATED)
def test_a_file_restated_by_hand_gives_the_ids_of_its_original(name):
    """This needs no tokenizers 1.0."""
    old, piece_normalizer, pre_tokenizer = RESTATED[name]
    empty = {"pre_tokenizer": old, "model": {"type": "BPE", "vocab": {}, "merges": []}}
    original = tokenizers.Tokenizer.from_str(json.dumps(empty))
    trainer = tokenizers.trainers.BpeTrainer(vocab_size=300, special_tokens=["<s>", "</s>"], show_progress=False)
    original.train_from_iterator(CORPUS.splitlines(), trainer)
    ends = [("<s>", 0), ("</s>", 1)]
    original.post_processor = tokenizers.processors.TemplateProcessing("<s> $A </s>", special_tokens=ends)

    document = json.loads(original.to_str())
    document["model"]["byte_level"] = name.startswith("bytes")
    document.update(version="2.0", piece_normalizer=piece_normalizer, pre_tokenizer=pre_tokenizer, role_to_token=None)
    document["post_processor"] = {
        "type": "TemplateProcessing",
        "single": [{"ids": [0], "type_id": 0}, {"seq": "A", "type_id": 0}, {"ids": [1], "type_id": 0}],
        "pair": [{"seq": "A", "type_id": 0}, {"seq": "B", "type_id": 1}],
    }
    tok = opened({"tokenizer.json": document})
    converted = tokenizers.Tokenizer.from_str(writing.write(tok.spec).data.decode())
    texts = ["the</s>the", *TEXTS]
    assert tok.spec.format == 'tokenizer.json "2.0"'
    assert not differences(tok.encode, lambda text: original.encode(text).ids, texts)
    assert not differences(tok.encode, lambda text: converted.encode(text).ids, texts)


NORMALIZERS = {
    "nothing": None,
    "NFKC": {"type": "NFKC"},
    "Strip": {"type": "Strip", "strip_left": True, "strip_right": True},
    "removal": {"type": "Replace", "pattern": {"String": "b"}, "content": ""},
}
SHORT_TEXTS = [
    "".join(parts) for size in range(5) for parts in product([*"ab ▁\t\u3000\x1c", "<s>", "cc"], repeat=size)
]


def with_metaspace(piece_normalizer, normalizer=None, pre_tokenizer=None, normalized=False):
    """Its merges cross the marker in both directions, so that a cut shows in the ids."""
    merges = [["a", "▁"], ["▁", "▁"], ["▁", "a"], ["▁", "b"]]
    tokens = [*"abc ▁\t\u3000\x1c", *map("".join, merges), "<s>", "cc"]
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "special", "control"], False)
    added = [{"content": "<s>", "normalized": False}, {"content": "cc", "normalized": normalized}]
    vocab = {token: id_ for id_, token in enumerate(tokens)}
    return {
        "version": "2.0",
        "added_tokens": [{"id": vocab[token["content"]], **token, **flags} for token in added],
        "normalizer": normalizer,
        "piece_normalizer": piece_normalizer,
        "pre_tokenizer": pre_tokenizer,
        "model": {"type": "BPE", "byte_level": False, "vocab": vocab, "merges": merges},
    }


@pytest.mark.parametrize("prepend", ["always", "first", "never"])
@pytest.mark.parametrize("whitespace_match", ["only_space", "any_unicode"])
@pytest.mark.parametrize(
    ("normalizer", "pre_tokenizer", "normalized"),
    [("nothing", None, False), ("NFKC", AT_MARKER, True), ("Strip", AT_MARKER, False), ("removal", None, True)],
    ids=NORMALIZERS,
)
def test_each_metaspace_gives_the_ids_of_tokenizers_1_and_its_conversion_does_or_warns(
    tokenizers_1, tmp_path, prepend, whitespace_match, normalizer, pre_tokenizer, normalized
):
    path = tmp_path / "2.0.json"
    stage = marking(prepend, whitespace_match)
    path.write_text(json.dumps(with_metaspace(stage, NORMALIZERS[normalizer], pre_tokenizer, normalized)))
    tok, theirs = tokenizer.load(path), tokenizers_1(path, SHORT_TEXTS)
    assert not differences(tok.encode, theirs, SHORT_TEXTS)
    assert not differences(lambda text: [token.id for token in tok.trace(text).tokens], theirs, SHORT_TEXTS[::7])
    written = writing.write(tok.spec)
    converted = tokenizers.Tokenizer.from_str(written.data.decode())
    assert bool(differences(lambda text: converted.encode(text).ids, theirs, SHORT_TEXTS)) == bool(written.warnings)


def test_an_unknown_kind_of_whitespace_is_refused():
    with pytest.raises(tokenizer.LoadError, match="Set it to only_space or any_unicode"):
        opened({"tokenizer.json": with_metaspace(marking("always", "tabs"))})


@pytest.mark.parametrize("pattern", [r"\pL", r"[\x20\x80-\xff]", r"\U00002581"])
def test_an_escape_is_read_as_tokenizers_1_reads_it_though_the_syntax_is_called_oniguruma(
    tokenizers_1, tmp_path, pattern
):
    path, texts = tmp_path / "2.0.json", ["a▁a é b"]
    removing = {"type": "Replace", "pattern": {"Regex": {"pattern": pattern, "syntax": "oniguruma"}}, "content": "c"}
    path.write_text(json.dumps(with_metaspace(None, removing)))
    tok, theirs = tokenizer.load(path), tokenizers_1(path, texts)
    converted = tokenizers.Tokenizer.from_str(writing.write(tok.spec).data.decode())
    assert tok.encode(texts[0]) == converted.encode(texts[0]).ids == theirs(texts[0])
