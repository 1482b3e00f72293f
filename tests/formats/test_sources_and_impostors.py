"""Files arrive in any order and wrapping, and some are not what they seem."""

import io
import json
import os
import pickle
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

import tokenizer
from tests.formats.format_helpers import (
    TEXTS,
    as_files,
    bert_vocab,
    codes_file,
    gpt2_files,
    minbpe_file,
    on_bytes,
    opened,
    rank_file,
    rules,
    tekken_file,
)
from tokenizer import LoadError, limits
from tokenizer.formats import writing
from tokenizer.formats.sources import archives, json_text, paths

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(40)
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00ff\nsize 9\n"


def zipped(contents, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for file in as_files(contents):
            archive.writestr(file.name, file.data)
    return data.getvalue()


def tokenizer_json():
    return writing.write(opened(gpt2_files()).spec).data.decode()


def is_the_trained_tokenizer(tok):
    return tok.encode(TEXTS[0]) == on_bytes().encode(TEXTS[0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (" \n", "is empty"),
        (PICTURE, "is a picture"),
        ({"name": "app", "version": "1.0", "dependencies": {"left-pad": "1.3"}}, "JSON with no vocabulary.*'name'"),
        ({"apples": 3, "pears": 4}, "JSON with no vocabulary"),
        ({"path": [[0, 0], [1, 2], [3, 4], [5, 1]], "title": "walk"}, "JSON with no vocabulary"),
        ([{"city": "Oslo", "people": 700_000}], "JSON list"),
        ({"architectures": ["GPT2"], "vocab_size": 9}, "model's config"),
        ({"tokenizer_class": "GPT2Tokenizer"}, "only a tokenizer's config"),
        ({"bos_token": "<s>"}, "only a tokenizer's config"),
        (LFS_POINTER, "Git LFS pointer.*git lfs pull"),
        ("<!DOCTYPE html><title>404</title>", "saved web page"),
        ("Entry not found", "error message"),
        ({"error": "Invalid credentials"}, "error message"),
        *((pickle.dumps({"a": 1}, protocol), "pickle.*JSON") for protocol in (0, 1, 4)),
        (zipped({"archive/data.pkl": pickle.dumps([1])}), "pickle"),
        (b"PK\3\4 and no more", "damaged or locked zip"),
        (zipped({"a": "b"}, zipfile.ZIP_BZIP2), "unusual compression"),
        ({"data": [[x * 7 % 200 + 40, x * 11 % 200 + 40] for x in range(99)]}, "JSON with no vocabulary"),
        ({"sizes": [[64, 64], [128, 96]], "grades": ["A B", "C D"]}, "JSON with no vocabulary"),
        (TEXTS[0], "text with no vocabulary"),
        ("x,y\n1,2\n3,4\n5,6\n7,8\n", "pairs of numbers"),
        (bytes(range(128, 256)), "neither a known binary"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_an_impostor_is_named(content, message):
    with pytest.raises(LoadError, match=message) as error:
        opened({"tokenizer.json": content})
    assert "\n" not in str(error.value)


def test_half_a_tokenizer_does_not_pass_for_a_whole():
    with pytest.raises(LoadError, match=r"vocab\.json is a Git LFS pointer"):
        opened({**gpt2_files(), "vocab.json": LFS_POINTER, "a.png": PICTURE})
    assert is_the_trained_tokenizer(opened({"merges.txt": gpt2_files()["merges.txt"], "loss.png": PICTURE}))


def test_names_and_order_do_not_matter():
    vocab, merges = gpt2_files().values()
    assert is_the_trained_tokenizer(opened({"merges.txt": vocab, "vocab.json": merges}))
    assert is_the_trained_tokenizer(opened({"b.model": merges, "a.png": vocab}))


def test_a_folder_and_a_zip_with_other_things_in_them(tmp_path):
    contents = {
        **gpt2_files(),
        "README.md": "# A model\nIt has {braces}.",
        "model.bin": b"\x80\x02",
        ".DS_Store": b"\0",
    }
    for file in as_files(contents):
        (tmp_path / file.name).write_bytes(file.data)
    tok = tokenizer.load(tmp_path)
    assert is_the_trained_tokenizer(tok)
    assert "Not used: README.md." in tok.spec.notes[-1].message
    nested = {f"{folder}/{name}": content for name, content in contents.items() for folder in ("run", "__MACOSX")}
    assert is_the_trained_tokenizer(opened({"upload": zipped(nested)}))


def test_the_fullest_format_in_a_folder_is_read_and_two_of_a_kind_are_refused():
    assert opened({**gpt2_files(), "t": tokenizer_json()}).spec.format == "tokenizer.json"
    with pytest.raises(LoadError, match="2 separate tokenizers"):
        opened({"a": minbpe_file(), "b": minbpe_file() + "97 97\n"})


def test_reading_a_small_file_reserves_little_memory(tmp_path):
    (tmp_path / "merges.txt").write_text("a b\n")
    tracemalloc.start()
    try:
        files = paths.read_path(tmp_path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert files[0].data == b"a b\n"
    assert peak < limits.MB


def test_a_pipe_is_read_to_its_end_though_it_has_no_size():
    out, into = os.pipe()
    os.write(into, b"a b\n" * 3000)
    os.close(into)
    assert paths.read_path(Path(f"/dev/fd/{out}"))[0].data == b"a b\n" * 3000
    os.close(out)


def test_a_missing_path_is_not_taken_for_a_hub_name(tmp_path):
    for source in ("absent.json", tmp_path / "absent"):
        with pytest.raises(LoadError, match="Check the path"):
            tokenizer.load(source)


TEXT_FORMATS = {
    "tokenizer.json": lambda: {"file": tokenizer_json()},
    "tekken": lambda: {"file": json.dumps(tekken_file(), indent=1)},
    "merges.txt": lambda: {**gpt2_files(), "vocab.json": json.dumps(gpt2_files()["vocab.json"], indent=1)},
    "merges alone": lambda: {"file": gpt2_files()["merges.txt"]},
    "rank file": lambda: {"file": rank_file()},
    "minbpe": lambda: {"file": minbpe_file()},
    "codes": lambda: {"file": codes_file()},
    "vocab.txt": lambda: {"file": bert_vocab()},
}
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines around": lambda text: f"\n\n{text}\n\n",
    "indented": lambda text: "".join(f"  {line}" for line in text.splitlines(keepends=True)),
    "no last newline": str.rstrip,
    "title": lambda text: f"My tokenizer\nsaved on 3 May\n\n{text}",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
}


@pytest.mark.slow
@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_however_text_was_saved(name, saved):
    contents = TEXT_FORMATS[name]()
    original, variant = opened(contents), opened({file: SAVED[saved](text) for file, text in contents.items()})
    assert variant.spec.model == original.spec.model
    assert list(map(variant.encode, TEXTS)) == list(map(original.encode, TEXTS))


def test_a_json_error_in_the_middle_is_located_and_a_cut_is_not_an_error():
    text = tokenizer_json()
    with pytest.raises(LoadError, match="JSON error at line 3"):
        opened({"file": text.replace('"1.0",', '"1.0"')})
    with pytest.raises(LoadError, match="JSON error at line 1"):
        opened({"file": text.removeprefix("{")})
    cut = opened({"file": text[: text.index('"merges"') + 200]})
    assert "cut-off-file" in rules(cut)
    assert 0 < len(cut.spec.model.merges) < 20


def test_locate_finds_a_pointer_or_its_nearest_ancestor():
    text = 'title {"a/b": [1, {"c": 2}], "d": 3}'
    assert text[json_text.locate(text, 6, "/a~1b/1/c") :].startswith('"c": 2')
    assert text[json_text.locate(text, 6, "/a~1b/7") :].startswith('"a/b"')


def test_a_zip_is_refused_for_its_declared_size_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", replace(limits.FILE_BYTES, most=10_000))
    with pytest.raises(LoadError, match="over the limit"):
        archives.unpack(as_files({"upload": zipped({"merges.txt": "a b\n" * 3_000})}))


def test_a_folder_yields_its_named_chat_templates_and_no_other_subfolder(tmp_path):
    for name in ("merges.txt", "additional_chat_templates/tool_use.jinja", "checkpoint-1/merges.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("a b\n")
    assert [file.name for file in paths.read_path(tmp_path)] == [
        "additional_chat_templates/tool_use.jinja",
        "merges.txt",
    ]
