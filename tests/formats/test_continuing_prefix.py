"""A bare vocabulary and merges that mark the inside of a word with ## give the ids of tokenizers."""

import json

import pytest
import tokenizers
from tokenizers import pre_tokenizers

from tests.formats.format_helpers import CORPUS, TEXTS, assumed, differences, opened, rules
from tokenizer.formats import writing

SPLITTERS = {
    "whitespace": pre_tokenizers.WhitespaceSplit(),
    "word-runs": pre_tokenizers.Whitespace(),
    "bert": pre_tokenizers.BertPreTokenizer(),
    "gpt-2": pre_tokenizers.ByteLevel(add_prefix_space=False),
}


def trained(folder, pattern, **marks):
    marks["continuing_subword_prefix"] = "##"
    reference = tokenizers.Tokenizer(tokenizers.models.BPE(unk_token="[UNK]", **marks))
    reference.pre_tokenizer = SPLITTERS[pattern]
    trainer = tokenizers.trainers.BpeTrainer(vocab_size=500, special_tokens=["[UNK]"], show_progress=False, **marks)
    reference.train_from_iterator([CORPUS, "# ## ### a#b wait... " * 9], trainer)
    reference.model.save(str(folder))
    return reference, {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("marks", [{}, {"end_of_word_suffix": "</w>"}], ids=["prefix", "and suffix"])
@pytest.mark.parametrize("pattern", ["whitespace", "word-runs", "bert"])
def test_characters(tmp_path, pattern, marks):
    reference, files = trained(tmp_path, pattern, **marks)
    tok = opened(files)
    assert {"continuing_prefix": "##", "pattern": pattern}.items() <= assumed(tok).items()
    assert rules(tok).keys() == {"no-split-pattern"}
    assert not differences(tok.encode, lambda text: reference.encode(text).ids, TEXTS)
    assert tok.decode(tok.encode("the naïve reader")) == "the naïve reader"


def test_bytes_and_conversion(tmp_path):
    reference, files = trained(tmp_path, "gpt-2")
    tok = opened(files)
    converted = tokenizers.Tokenizer.from_str(writing.write(tok.spec).data.decode())
    for library in (reference, converted):
        assert not differences(tok.encode, lambda text, library=library: library.encode(text).ids, TEXTS)
    assert tok.decode(tok.encode(CORPUS[-80:])) == converted.decode(tok.encode(CORPUS[-80:])) == CORPUS[-80:]


def test_other_layouts(tmp_path):
    reference, files = trained(tmp_path, "whitespace")
    vocab = json.loads(files["vocab.json"])
    pairs = [line.split(" ") for line in files["merges.txt"].decode().splitlines()[1:]]
    expected = reference.encode(TEXTS[0])
    for layout in (
        {"vocab.txt": "\n".join(sorted(vocab, key=vocab.get)), "merges.txt": files["merges.txt"]},
        {"file": {"vocab": vocab, "merges": pairs}},
        {"file": {"vocab": vocab, "merges": [[vocab[a], vocab[b]] for a, b in pairs]}},
    ):
        assert opened(layout).encode(TEXTS[0]) == expected.ids
    alone = opened({"merges.txt": files["merges.txt"]})
    assert [token.text for token in alone.trace("the other one").tokens] == reference.encode("the other one").tokens
