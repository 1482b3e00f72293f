import json

import pytest
from tokenizers import Tokenizer

import tokenizer
from tests.awkward import awkward_strings
from tests.conftest import run
from tests.diagnostics.plantings import dumped, healthy
from tests.planted import PLANTED, add_token, truncate

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
EXPECTED = {
    "truncation": ("saved-truncation", "/truncation"),
    "declared-id": ("added-token-id-ignored", "/added_tokens/17/id"),
    "rstrip": ("added-token-eats-newline", "/added_tokens/2/rstrip"),
    "garbled": ("added-token-garbled", "/added_tokens/17/content"),
    "inside-words": ("added-token-splits-words", "/added_tokens/17/content"),
    "deleted-merge": ("missing-merge", "/model/vocab/Ġthe"),
    "dropout": ("saved-dropout", "/model/dropout"),
    "no-decoder": ("no-decoder", "/decoder"),
}


def faults(*source):
    result = run("check", *source, "--json")
    findings = json.loads(result.stdout)["findings"]
    assert result.exit_code == any(finding["severity"] == "error" for finding in findings)
    assert len(findings) <= 5 and all(finding["example"] and finding["where"] for finding in findings)
    return {finding["rule"]: finding for finding in findings if finding["severity"] != "note"}


def saved(folder, document):
    (path := folder / "tokenizer.json").write_text(dumped(document), encoding="utf-8")
    return path


def behaviour(library, text):
    """What the reference library does, over enough calls for dropout to show."""
    encodings = {tuple(library.encode(text).ids) for _ in range(200)}
    return {(ids, library.decode(ids, skip_special_tokens=False)) for ids in encodings}


@pytest.mark.parametrize("name", PLANTED)
def test_a_fault_planted_in_smollm2_is_named_and_its_example_bites(name, hub_file, tmp_path):
    document = json.loads(hub_file(SMOLLM2).read_bytes())
    PLANTED[name](document)
    found = faults(path := saved(tmp_path, document))
    rule, place = EXPECTED[name]
    assert found.keys() == {"missing-bytes", rule}
    assert place in found[rule]["where"]
    original, planted = (Tokenizer.from_file(str(file)) for file in (hub_file(SMOLLM2), path))
    assert behaviour(original, found[rule]["example"]) != behaviour(planted, found[rule]["example"])


def test_all_eight_are_named_at_once_and_mended(hub_file, tmp_path):
    document, output = json.loads(hub_file(SMOLLM2).read_bytes()), tmp_path / "out.json"
    for plant in PLANTED.values():
        plant(document)
    findings = json.loads(run("check", saved(tmp_path, document), "--json").stdout)["findings"]
    assert {finding["rule"] for finding in findings} >= {rule for rule, _ in EXPECTED.values()}
    assert "0 faults left" in run("repair", tmp_path / "tokenizer.json", "-o", output, "--unsafe").stdout
    original, mended = (Tokenizer.from_file(str(file)) for file in (hub_file(SMOLLM2), output))
    text = "Is the international school over there, past the end of the road?<|im_end|>\n"
    assert mended.encode(text).ids == original.encode(text).ids
    assert mended.decode(mended.encode("đem").ids) == "đem"


def test_the_bytes_that_smollm2_drops_are_found(hub_file):
    [finding] = faults(hub_file(SMOLLM2)).values()
    library = Tokenizer.from_file(str(hub_file(SMOLLM2)))
    dropped = [byte for byte in range(128) if not library.encode(chr(byte)).ids]
    assert dropped and all(f"0x{byte:02X}" in finding["message"] for byte in dropped)
    assert library.decode(library.encode(finding["example"]).ids) != finding["example"]


@pytest.mark.parametrize(
    "name",
    [
        "openai-community/gpt2",
        "FacebookAI/roberta-base",
        "openai/whisper-tiny",
        "google-bert/bert-base-uncased",
        "google-t5/t5-small",
    ],
)
def test_a_published_tokenizer_has_no_faults(name, hub_file):
    hub_file(name)
    assert faults(name) == {}


@pytest.mark.parametrize(
    ("source", "rules"),
    [
        ("hf-llama2-phi3", {"space-after-added-token"}),
        ("tiktoken-llama3", set()),
        ("sentencepiece", set()),
        ("hf-llama2-broken", {"space-in-merge", "normalized-special-token"}),
        ("hf-student-no-alphabet", {"missing-bytes", "no-decoder", "space-after-added-token"}),
        ("minbpe-tamil", {"split-skips-text"}),
        ("home-cs336-flattened", {"merges-saved-joined", "no-split-pattern"}),
        ("home-cs336-rawspace", {"space-in-merge", "no-split-pattern"}),
        ("home-cs336-lossy", {"bytes-saved-as-replacement", "no-split-pattern"}),
        ("home-eow", {"merge-token-missing", "no-unknown-token", "no-split-pattern"}),
        ("pasted/cut-off.txt", {"cut-off-file", "text-around-json"}),
    ],
)
def test_a_real_file_has_just_its_known_faults(source, rules, shared):
    assert faults(shared / source).keys() == rules


def test_the_broken_llama_2_is_explained_and_mended(shared, tmp_path):
    source, output = shared / "hf-llama2-broken" / "tokenizer.json", tmp_path / "out.json"
    with pytest.raises(Exception, match=r"(?i)merge|model"):
        Tokenizer.from_file(str(source))
    assert "U+00A0" in run("check", source).stdout
    run("repair", source, "-o", output)
    assert Tokenizer.from_file(str(output)).get_vocab() == json.loads(source.read_bytes())["model"]["vocab"]
    run("repair", source, "-o", output, "--unsafe")
    intact = Tokenizer.from_file(str(shared / "hf-llama2-phi3" / "tokenizer.json"))
    assert Tokenizer.from_file(str(output)).get_vocab(False) == intact.get_vocab(False)


def test_repaired_babyllama_loses_no_text_and_keeps_its_ids(shared, tmp_path):
    source, output = shared / "pasted" / "babyllama.txt", tmp_path / "out.json"
    assert run("repair", source, "-o", output).exit_code == 0
    library = Tokenizer.from_file(str(output))
    assert {id_: token for token, id_ in library.get_vocab().items()}.items() >= tokenizer.load(
        source
    ).spec.tokens_by_id.items()
    assert library.encode("The cat<|endoftext|>").ids == [49, 119, 288]
    for text in awkward_strings(300):
        assert library.decode(library.encode(text).ids).strip() == library.normalizer.normalize_str(text).strip()
    assert faults(output) == {}


def test_a_repair_does_not_hide_that_a_file_was_cut_off(shared, tmp_path):
    assert "error[cut-off-file]" in run("repair", shared / "pasted" / "cut-off.txt", "-o", tmp_path / "out.json").stdout


def test_exit_codes(tmp_path):
    document = healthy()
    assert run("check", saved(tmp_path, document), "--strict").exit_code == 0
    document["model"]["dropout"] = 0.1
    assert [run("check", saved(tmp_path, document), *flags).exit_code for flags in ([], ["--strict"])] == [0, 1]
    truncate(document)
    assert run("check", saved(tmp_path, document)).exit_code == 1
    result = run("check", saved(tmp_path, {"architectures": []}))
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_repair_never_overwrites_its_source(tmp_path):
    path = saved(tmp_path, {**healthy(), "decoder": None})
    before = path.read_bytes()
    assert [run("repair", source, "-o", path).exit_code for source in (path, tmp_path)] == [2, 2]
    assert path.read_bytes() == before


def test_unsafe_fixes_are_opt_in(tmp_path):
    document, output = healthy(), tmp_path / "out.json"
    add_token(document, "<|end|>", rstrip=True)
    path = saved(tmp_path, document)
    assert "repair --unsafe" in run("repair", path, "-o", output).stdout
    assert json.loads(output.read_bytes()) == document
    run("repair", path, "-o", output, "--unsafe")
    assert json.loads(output.read_bytes())["added_tokens"][-1]["rstrip"] is False
    assert run("repair", path, "-o", output, "--rule", "no-such-rule").exit_code == 2


def test_a_file_cannot_steer_the_terminal(tmp_path):
    document = healthy()
    add_token(document, "\x1b[2J[bold]\x9b", 5000)
    output = run("check", saved(tmp_path, document)).stdout
    assert "[bold]" in output and all(line.isprintable() for line in output.split("\n"))


def drop_z(document):
    document["model"]["vocab"]["<pad>"] = document["model"]["vocab"].pop("Z")


@pytest.mark.parametrize(
    ("kind", "plant", "line", "problem", "stage"),
    [
        ("bytes", drop_z, "a Zoo", "loses characters", "model"),
        ("bytes", truncate, "the " * 20, "loses characters", "truncation"),
        (
            "bytes",
            lambda d: d.update(normalizer={"type": "Lowercase"}),
            "The",
            "does not decode back",
            "normalizer Lowercase",
        ),
        ("bytes", lambda d: add_token(d, "đem"), "a đem", "does not decode back", "decoder"),
        ("bytes", lambda d: d.update(decoder=None), "the tea", "does not decode back", "decoder"),
        ("bytes", lambda d: add_token(d, "<e>", rstrip=True), "<e> a", "does not decode back", "added tokens"),
        ("characters", lambda d: None, "a ☃", "unknown token", "model"),
        ("characters", lambda d: d["model"].update(unk_token="?!"), "a ☃", "cannot be encoded", "model"),
        ("wordpiece", lambda d: None, "the  tea", "does not decode back", "pre-tokenizer BertPreTokenizer"),
        ("wordpiece", lambda d: None, "The tea", "does not decode back", "normalizer BertNormalizer"),
        ("wordpiece", lambda d: d.update(decoder=None), "the teacherly", "does not decode back", "decoder"),
    ],
)
def test_a_corpus_line_is_listed_with_the_stage_responsible(kind, plant, line, problem, stage, tmp_path):
    document = healthy(kind)
    plant(document)
    (corpus := tmp_path / "corpus.txt").write_text(f"a\n\n{line}\n", encoding="utf-8")
    trial = json.loads(run("check", saved(tmp_path, document), "--corpus", corpus, "--json").stdout)["corpus"]
    assert [(t["line"], t["problem"], t["stage"]) for t in trial["troubles"]] == [(3, problem, stage)]
