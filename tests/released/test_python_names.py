import zipfile

import pytest

import tokenizer
from tests.released.files import MERGES, SAVED, SMALL, edited, read, write

WORDPIECE = SAVED / "converted-wordpiece.json"


def test_load_takes_paths_in_any_order_a_folder_or_a_zip(tmp_path):
    (folder := tmp_path / "model").mkdir()
    # Ids that the merges alone would not give.
    vocab = write(folder / "vocab.json", {token: 261 - id_ for token, id_ in read(SMALL)["model"]["vocab"].items()})
    merges = write(folder / "merges.txt", MERGES)
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as archive:
        archive.write(vocab, vocab.name)
        archive.write(merges, merges.name)
    for source in [(str(vocab), str(merges)), (merges, vocab), (folder,), (tmp_path / "model.zip",)]:
        assert tokenizer.load(*source).encode("the cat") == [4, 0]


def test_encode_takes_str_or_bytes():
    tok = tokenizer.load(SMALL)
    assert tok.encode("the é") == tok.encode("the é".encode()) == [257, 32, 195, 169]


def test_special_tokens_are_added_unless_declined():
    tok = tokenizer.load(WORDPIECE)
    assert tok.encode("cat") == tok.encode("cat", add_special_tokens=True) == [2, 6, 3]
    assert tok.encode("cat", add_special_tokens=False) == [6]


def test_decode_keeps_special_tokens_and_skips_unknown_ids():
    assert tokenizer.load(WORDPIECE).decode([2, 6, 9999, 7, 3]) == "[CLS] cats [SEP]"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (SMALL, "é the", [(195, "Ã", (0, 1)), (169, "©", (0, 1)), (258, "Ġthe", (1, 5))]),
        (SMALL, b"\xff\xfe the", [(255, "ÿ", (0, 1)), (254, "þ", (1, 2)), (258, "Ġthe", (2, 6))]),
        (WORDPIECE, "Cats", [(2, "[CLS]", None), (6, "cat", (0, 3)), (7, "##s", (3, 4)), (3, "[SEP]", None)]),
    ],
    ids=["code points", "invalid bytes", "post-processor"],
)
def test_a_token_has_an_id_a_spelling_and_a_span(path, text, expected):
    assert [(token.id, token.text, token.span) for token in tokenizer.load(path).trace(text).tokens] == expected


def test_padding_has_no_span(tmp_path):
    padding = {"strategy": {"Fixed": 2}, "direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "Ā"}
    tok = tokenizer.load(edited(tmp_path / "padded.json", padding=padding))
    assert [token.span for token in tok.trace("the").tokens] == [(0, 3), None]


def test_a_lone_surrogate_is_the_replacement_character():
    assert tokenizer.load(SMALL).encode("\ud800") == [0xEF, 0xBF, 0xBD]


def test_what_cannot_be_loaded_raises_load_error(tmp_path):
    assert issubclass(tokenizer.LoadError, ValueError)
    for path in tmp_path / "absent.json", write(tmp_path / "empty.json", ""):
        with pytest.raises(tokenizer.LoadError):
            tokenizer.load(path)


@pytest.mark.parametrize("method", ["encode", "trace"])
def test_an_absent_unknown_token_raises_encode_error(tmp_path, method):
    assert issubclass(tokenizer.EncodeError, ValueError)
    tok = tokenizer.load(edited(tmp_path / "t.json", {"vocab": {"a": 0}, "merges": [], "unk_token": "<unk>"}))
    with pytest.raises(tokenizer.EncodeError):
        getattr(tok, method)("b")


def test_input_past_a_limit_raises_value_error(tmp_path):
    with pytest.raises(ValueError):
        tokenizer.load(edited(tmp_path / "t.json", {"vocab": {"a": 2**32}, "merges": []}))
