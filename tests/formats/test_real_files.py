"""Other people's files open with their true layout, or report their real fault."""

import json

import pytest

import tokenizer
from tests.formats.format_helpers import BYTES, Trained, assumed, bare_ids, byte_words, differences, opened, rules
from tokenizer.formats import reading
from tokenizer.formats.sources import paths

STORY = "Once upon a time, Lily’s dog said: “Let's go!”\nThey ran 12 miles  home."

# source -> format, assumptions, faults
LAYOUTS = {
    "gpt2-roberta-pair": ("vocab.json + merges.txt", {"spelling": "gpt-2", "pattern": "gpt-2"}, set()),
    "subword-nmt": ("subword-nmt codes", {"end_of_word": "</w> glued", "pattern": "whitespace"}, set()),
    "fastbpe-codegen": ("fastBPE codes", {"spelling": "text", "pattern": "whitespace"}, set()),
    "cs336-training": ("home-made", {"spelling": "gpt-2", "pattern": "gpt-2"}, set()),
    "minbpe-regex/basic.model": ("minbpe model", {}, {"unreadable-merge"}),
    "minbpe-regex/regex.model": ("minbpe model", {}, {"unreadable-merge"}),
    "minbpe-tamil": ("minbpe model", {}, set()),
    "home-eow": ("home-made", {"end_of_word": "</w> separate", "pattern": "whitespace"}, {"merge-token-missing"}),
    "pasted/private-use-bytes.txt": (
        "home-made",
        {"spelling": "private-use", "pattern": "none", "merge_rule": "pair"},
        {"text-around-json"},
    ),
    **{
        f"hf-{name}": ("tokenizer.json", {}, set())
        for name in "clip llama3-style-small qwen2-tiny dna-gena old-latex-ocr tortoise student-no-alphabet".split()
    },
}
# folder -> spelling, id of byte 0, faults
COURSEWORK = {
    "idmap-bytelists": ("byte-list", 0, set()),
    "flattened": ("byte-list", 0, {"merges-saved-joined"}),
    "hex": ("hex", 0, set()),
    "rawspace": ("escapes", 0, {"space-in-merge"}),
    "lossy": ("utf-8", 1, {"bytes-saved-as-replacement"}),
    "escaped": ("escapes", 0, set()),
}


def faults(tok):
    return rules(tok).keys() - {"no-split-pattern"}


@pytest.mark.parametrize("source", LAYOUTS)
def test_true_layout(shared, source):
    format_name, assumptions, expected_faults = LAYOUTS[source]
    tok = tokenizer.load(shared / source)
    assert tok.spec.format == format_name
    assert assumptions.items() <= assumed(tok).items()
    assert faults(tok) == expected_faults


@pytest.mark.parametrize("name", COURSEWORK)
def test_coursework_is_read_in_full(shared, name):
    spelling, first_byte, expected_faults = COURSEWORK[name]
    tok = tokenizer.load(shared / f"home-cs336-{name}")
    assert {"spelling": spelling, "pattern": "gpt-2", "special_tokens": "<|endoftext|>"}.items() <= assumed(tok).items()
    assert faults(tok) == expected_faults
    assert any("9,743 of 9,743 merges join to their token" in note.message for note in tok.spec.notes)
    assert sorted(tok.spec.model.ids.values()) == list(range(10_000))
    assert [tok.encode(byte) for byte in BYTES] == [[first_byte + byte] for byte in range(256)]
    assert tok.decode(tok.encode(STORY)) == STORY


def test_damaged_files_recover_the_merges_of_an_intact_file_from_the_same_corpus(shared):
    folder = shared / "home-cs336-idmap-bytelists"
    tokens = list(map(bytes, json.loads((folder / "vocab.json").read_text()).values()))
    pairs = [map(int, key.split(",")) for key in json.loads((folder / "merges.json").read_text())]
    truth = Trained(tokens, [(tokens[left], tokens[right]) for left, right in pairs], byte_words)
    intact = tokenizer.load(folder)
    assert intact.encode(STORY) == truth.encode(STORY)
    for name in ("flattened", "rawspace", "escaped"):  # later on, the runs break ties differently
        assert tokenizer.load(shared / f"home-cs336-{name}").spec.model.merges[:4000] == intact.spec.model.merges[:4000]


@pytest.mark.parametrize(("name", "line"), [("basic.model", 242), ("regex.model", 233)])
def test_a_minbpe_merge_of_an_absent_id_is_skipped_and_later_ids_stay(shared, name, line):
    path = shared / "minbpe-regex" / name
    tok = tokenizer.load(path)
    assert rules(tok)["unreadable-merge"].where == [line]
    assert len(tok.spec.model.merges) == 255
    last_pair = [int(id_) for id_ in path.read_text().split()[-2:]]
    assert tok.decode([511]) == tok.decode(last_pair)


def test_minbpe_special_tokens_and_a_pattern_that_drops_text(shared):
    assert tokenizer.load(shared / "minbpe-regex" / "regex.model").encode("a<|endoftext|>") == [97, 100257]
    tamil = tokenizer.load(shared / "minbpe-tamil")
    assert tamil.decode(tamil.encode("தமிழ் and மொழி")) == "தமிழ்மொழி"


def test_a_bare_end_of_word_marker_is_dropped(shared):
    tok = tokenizer.load(shared / "home-eow")
    assert tok.encode("the of ü") == [0, 1, 958]


def test_broken_files_report_their_fault(shared):
    with pytest.raises(tokenizer.LoadError, match="Git LFS pointer"):
        tokenizer.load(shared / "lfs-pointer")
    spec = reading.read(paths.read_path(shared / "hf-llama2-broken"))
    assert "/model/merges/18917" in {place for note in spec.notes if note.rule for place in note.where}


def test_babyllama(shared):
    tok = tokenizer.load(shared / "pasted" / "babyllama.txt")
    assert (len(tok.spec.model.vocab), len(tok.spec.model.merges)) == (288, 254)
    assert tok.encode("The teacher reads carefully.") == [49, 139, 170, 114, 4]
    assert tok.encode("The cat<|endoftext|>") == [49, 119, 288]
    assert tok.encode("Hello World") == [11, 18, 155, 69, 24, 18, 10]
    assert tok.trace("Hello World").tokens[0].span == (1, 2)


def test_spaces_in_tokens(shared):
    tok = tokenizer.load(shared / "pasted" / "spaces-in-tokens.txt")
    assert (len(tok.spec.model.vocab), len(tok.spec.model.merges)) == (66, 32)
    assert (tok.encode("0 0 0!0!"), tok.encode("0x!")) == ([62], [36])


def test_cut_off(shared):
    tok = tokenizer.load(shared / "pasted" / "cut-off.txt")
    assert (len(tok.spec.added_tokens), len(tok.spec.model.vocab)) == (6, 227)
    assert "cut off at line" in rules(tok)["cut-off-file"].message
    assert any("no merges" in note.message for note in tok.spec.notes)
    assert tok.encode("Hi there") == [44, 77, 225, 88, 76, 73, 86, 73]


def test_private_use_bytes(shared):
    tok = tokenizer.load(shared / "pasted" / "private-use-bytes.txt")
    assert (len(tok.spec.model.vocab), len(tok.spec.model.merges)) == (1024, 764)
    assert tok.encode(bytes.fromhex("2e286c245a5512")) == [767]
    assert [tok.encode(byte) for byte in BYTES] == [[byte + 4] for byte in range(256)]


@pytest.mark.parametrize(
    ("source", "cases"),
    [
        *(
            (f"gguf/ggml-vocab-{name}.gguf",) * 2
            for name in "bert-bge deepseek-coder gpt-2 llama-spm starcoder".split()
        ),
        ("hf-llama2-phi3", "hf-llama2-phi3/ggml-vocab-phi-3.gguf"),
        ("tiktoken-llama3", "tiktoken-llama3/ggml-vocab-llama-bpe.gguf"),
        ("sentencepiece", "gguf/ggml-vocab-llama-spm.gguf"),
    ],
)
def test_expected_ids(shared, source, cases):
    texts = (shared / f"{cases}.inp").read_bytes().decode().split("\n__ggml_vocab_test__\n")[:-1]
    expected = [list(map(int, line.split())) for line in (shared / f"{cases}.out").read_text().splitlines()]
    assert len(expected) > 40
    assert list(map(bare_ids(tokenizer.load(shared / source)), texts)) == expected


def test_starcoders_merges_show_that_it_splits_off_digits(shared):
    whole = tokenizer.load(shared / "gguf" / "ggml-vocab-starcoder.gguf")
    merges = "".join(f"{left} {right}\n" for left, right in whole.spec.model.merges)
    pair = opened({"vocab.json": whole.spec.model.ids, "merges.txt": merges})
    assert not differences(pair.encode, bare_ids(whole), ["a  1", "x = [\n    10,\n    2]", STORY])


def test_subword_nmt_reference_output(shared):
    folder = shared / "subword-nmt"
    tok = tokenizer.load(folder / "bpe.ref")
    tokens = [token.text for token in tok.trace((folder / "corpus.en").read_text(encoding="utf-8")).tokens]
    marked = [token.removesuffix("</w>") if token.endswith("</w>") else token + "@@" for token in tokens]
    assert marked == (folder / "corpus.bpe.ref.en").read_text(encoding="utf-8").split()
