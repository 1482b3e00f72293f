"""Each published format gives the ids of its own library."""

import base64

import pytest
import sentencepiece
import tiktoken
import tokenizers

import tokenizer
from tests.awkward import awkward_strings
from tests.formats.format_helpers import (
    CORPUS,
    GPT2_PATTERN,
    TEXTS,
    assumed,
    bare_ids,
    bert_vocab,
    codes_file,
    differences,
    gpt2_files,
    minbpe_file,
    on_bytes,
    on_characters,
    opened,
    rank_file,
    sentencepiece_model,
    tekken_file,
    to_base64,
)

LLAMA_3_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
SENTENCEPIECE_OPTIONS = [
    {},
    {"user_defined_symbols": "<sep>,ＡＢ,the▁", "control_symbols": "<ctl>"},
    {"byte_fallback": True, "normalization_rule_name": "identity", "remove_extra_whitespaces": False},
    {"treat_whitespace_as_suffix": True},
    {"add_dummy_prefix": False, "split_by_whitespace": False, "normalization_rule_name": "nmt_nfkc_cf"},
]
SYMBOLS = ["<sep>", "ＡＢ", "<ctl>", "</s>", "<unk>", "the "]


def library_ids(reference, **options):
    return lambda text: reference.encode(text, **options).ids


@pytest.mark.parametrize("lowercase", [None, True, False])
def test_a_small_vocab_txt_is_lower_cased_unless_its_config_says_not(lowercase):
    config = {} if lowercase is None else {"config": {"do_lower_case": lowercase}}
    vocab = {token: id_ for id_, token in enumerate(bert_vocab().split())}
    reference = tokenizers.BertWordPieceTokenizer(vocab, lowercase=lowercase is not False)
    tok = opened({"vocab.txt": bert_vocab(), **config})
    assert not differences(tok.encode, library_ids(reference), ["Thing [MASK].", *TEXTS])


@pytest.mark.parametrize("companions", [[], ["tokenizer_config.json"]])
def test_bert_vocab_txt(hub_file, companions):
    name = "google-bert/bert-base-uncased"
    tok = tokenizer.load(*(hub_file(name, file) for file in ["vocab.txt", *companions]))
    reference = tokenizers.Tokenizer.from_file(str(hub_file(name)))
    assert not differences(tok.encode, library_ids(reference), awkward_strings(300, extra=["[MASK]", "[SEP]"]))
    assert assumed(tok) == ({} if companions else {"lowercase": "yes"})


@pytest.mark.parametrize(
    ("name", "companions", "specials"),
    [
        ("openai/whisper-tiny", "tokenizer_config special_tokens_map added_tokens", ["<|de|>", "<|0.20|>"]),
        ("HuggingFaceTB/SmolLM2-135M-Instruct", "tokenizer_config special_tokens_map", ["<|im_end|>", "<repo_name>"]),
        ("FacebookAI/roberta-base", "tokenizer_config", ["</s>", "<pad>"]),
    ],
)
def test_vocab_and_merges_with_companions(hub_file, name, companions, specials):
    files = ["merges.txt", *(f"{file}.json" for file in companions.split()), "vocab.json"]
    tok = tokenizer.load(*(hub_file(name, file) for file in files))
    reference = tokenizers.Tokenizer.from_file(str(hub_file(name)))
    texts = ["a  1", *awkward_strings(300, extra=specials)]
    assert not differences(bare_ids(tok), library_ids(reference, add_special_tokens=False), texts)


@pytest.mark.parametrize(
    ("name", "pattern", "other"),
    [
        ("HuggingFaceTB/SmolLM2-135M-Instruct", "gpt-2-digits", "gpt-2"),
        ("openai-community/gpt2", "gpt-2", "gpt-2-digits"),
    ],
)
def test_a_bare_pair_shows_whether_digits_were_split_off(hub_file, name, pattern, other):
    files = [hub_file(name, file) for file in ("vocab.json", "merges.txt")]
    tok, reference = tokenizer.load(*files), tokenizers.Tokenizer.from_file(str(hub_file(name)))
    assert assumed(tok)["pattern"] == pattern
    assert not differences(tok.encode, library_ids(reference), ["a  1", "x\n\n²3", *awkward_strings(300)])
    assert tokenizer.load(*files, pattern=other).encode("a  1") != tok.encode("a  1")


def test_companions_give_ids_flags_and_ends():
    config = {
        "tokenizer_class": "GPT2Tokenizer",
        "add_bos_token": True,
        "added_tokens_decoder": {"901": {"content": "<mask>", "lstrip": True}},
    }
    companions = {"a": config, "b": {"bos_token": {"content": "<|endoftext|>"}}, "c": {"[NEW]": 900}}
    assert opened({**gpt2_files(), **companions}).encode("[NEW]  <mask>") == [len(on_bytes().tokens), 900, 901]


@pytest.mark.parametrize(
    ("source", "pattern", "specials"),
    [
        ("tiktoken-llama3/Meta-Llama-3-8B-Instruct.model", LLAMA_3_PATTERN, {"<|eot_id|>": 128009}),
        ("tiktoken-whisper/multilingual.tiktoken", GPT2_PATTERN, {"<|endoftext|>": 50257, "<|de|>": 50261}),
    ],
    ids=["llama-3", "whisper"],
)
def test_known_rank_files(shared, source, pattern, specials):
    lines = map(str.split, (shared / source).read_text().splitlines())
    ranks = {base64.b64decode(token.strip("=") + "==" * (token != "=")): int(rank) for token, rank in lines}
    reference = tiktoken.Encoding("reference", pat_str=pattern, mergeable_ranks=ranks, special_tokens=specials)
    texts = awkward_strings(1000, extra=specials)
    ours = tokenizer.load(shared / source).encode
    assert not differences(ours, lambda text: reference.encode(text, allowed_special="all"), texts)


def small_encoding(tokens):
    ranks = {token: rank for rank, token in enumerate(tokens)}
    return tiktoken.Encoding("small", pat_str=GPT2_PATTERN, mergeable_ranks=ranks, special_tokens={})


def test_an_unknown_rank_file_has_its_pattern_inferred():
    tok = opened({"ranks": rank_file()})
    assert assumed(tok) == {"pattern": "gpt-2", "special_tokens": "none"}
    assert not differences(tok.encode, small_encoding(on_bytes().tokens).encode, TEXTS)


def test_llama_4_is_recognised_by_size_and_ranks():
    tokens = [b"%d" % number for number in range(200_000)]
    tokens[0], tokens[290] = b"a", b" the"
    tok = opened({"tokenizer.model": "".join(f"{to_base64(token)} {rank}\n" for rank, token in enumerate(tokens))})
    assert assumed(tok)["pattern"] == "o200k"
    assert tok.encode("<|begin_of_text|> the<|eot|>") == [200_000, 290, 200_008]


def test_tekken_shifts_its_ranks_and_stops_at_its_declared_size():
    tok = opened({"tekken.json": tekken_file(controls=30, unused=10)})
    reference = small_encoding(on_bytes().tokens[:-10])
    texts = [CORPUS, "[INST]", *TEXTS]
    assert not differences(tok.encode, lambda text: [30 + rank for rank in reference.encode(text)], texts)
    assert tok.decode([1, 3]) == "<s>[INST]"


def test_tekken_takes_the_names_of_its_control_tokens_from_its_own_list():
    tok = opened({"tekken.json": tekken_file() | {"special_tokens": [{"rank": 3, "token_str": "[MINE]"}]}})
    assert tok.decode([3, 4]) == "[MINE]<SPECIAL_4>"


def test_minbpe():
    tok = opened({"model": minbpe_file()})
    assert not differences(tok.encode, on_bytes().encode, TEXTS)
    assert tok.encode("<|endoftext|>") == [1000]


def test_codes_keep_the_first_rank_of_a_repeated_merge():
    trained = on_characters(glued=True)
    tok = opened({"codes": codes_file() + " ".join(trained.merges[0]) + "\n"})
    assert list(tok.spec.model.merges) == trained.merges


def same_as_sentencepiece(model, count):
    reference = sentencepiece.SentencePieceProcessor(model_proto=model)
    texts = [CORPUS[:400], *awkward_strings(count, extra=SYMBOLS)]
    return not differences(opened({"model": model}).encode, reference.encode, texts)


@pytest.mark.parametrize("source", ["sentencepiece/tokenizer.model", "sentencepiece-unigram/test_model.model"])
def test_sentencepiece_files(shared, source):
    assert same_as_sentencepiece((shared / source).read_bytes(), 1000)


@pytest.mark.parametrize(
    ("name", "file"),
    [("google-t5/t5-small", "spiece.model"), ("FacebookAI/xlm-roberta-base", "sentencepiece.bpe.model")],
)
def test_sentencepiece_on_the_hub(hub_file, name, file):
    assert same_as_sentencepiece(hub_file(name, file).read_bytes(), 500)


@pytest.mark.parametrize("kind", ["bpe", "unigram"])
@pytest.mark.parametrize("options", SENTENCEPIECE_OPTIONS, ids=lambda options: next(iter(options), "defaults"))
def test_sentencepiece_options(kind, options):
    assert same_as_sentencepiece(sentencepiece_model(model_type=kind, **options), 200)


def test_a_sentencepiece_word_model_is_refused_by_name():
    with pytest.raises(tokenizer.LoadError, match="word or character model"):
        opened({"model": sentencepiece_model(model_type="char")})
