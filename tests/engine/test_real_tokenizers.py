import pytest
import tokenizers

import tokenizer
from tests.awkward import awkward_strings
from tests.engine.twins import assert_same

HUB_NAMES = [
    "openai-community/gpt2",
    "FacebookAI/roberta-base",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "openai/whisper-tiny",
    "google-bert/bert-base-uncased",
    "google-t5/t5-small",
    "FacebookAI/xlm-roberta-base",
]
FILES = [
    "hf-clip/tokenizer.json",
    "hf-dna-gena/tokenizer.json",
    "hf-llama2-phi3/tokenizer.json",
    "hf-llama3-style-small/tokenizer.json",
    "hf-old-latex-ocr/tokenizer.json",
    "hf-qwen2-tiny/tiny_bpe_tokenizer.json",
    "hf-student-no-alphabet/vocab_valid.json",
    "hf-tortoise/tokenizer.json",
]


def assert_file_agrees(path):
    engine, library = tokenizer.load(path), tokenizers.Tokenizer.from_file(str(path))
    added = [token.content for token in library.get_added_tokens_decoder().values()]
    assert_same(engine, library, ["", *awkward_strings(2000, extra=added)])


@pytest.mark.parametrize("name", HUB_NAMES)
def test_hub_tokenizer_agrees_with_the_library(hub_file, name):
    assert_file_agrees(hub_file(name))


@pytest.mark.parametrize("file", FILES)
def test_file_agrees_with_the_library(shared, file):
    assert_file_agrees(shared / file)
