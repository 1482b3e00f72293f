"""Choose, from the listing of a model's folder, the files that make up its tokenizer."""

import re
from collections.abc import Mapping

from tokenizer import limits

_SENTENCEPIECE = ("tokenizer.model", "spiece.model", "sentencepiece.bpe.model", "sentencepiece.model", "spm.model")
# The first set that the folder has in full is taken.
_SETS = [
    ("tokenizer.json",), ("tekken.json",), ("vocab.json", "merges.txt"), *((file,) for file in _SENTENCEPIECE),
    ("vocab.txt",), ("qwen.tiktoken",), ("tiktoken.model",),
]  # fmt: skip
_COMPANIONS = (
    "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "config.json", "generation_config.json",
    "chat_template.jinja", "chat_template.json",
)  # fmt: skip
NAMES = [*(file for files in _SETS for file in files), *_COMPANIONS]
TEMPLATES_FOLDER = "additional_chat_templates"
_TEMPLATE = re.compile(rf"{TEMPLATES_FOLDER}/[^/\\]+\.jinja")


def wanted(sizes: Mapping[str, int]) -> list[str]:
    """`sizes` has the size of each file, by its path within the folder. Nothing is wanted if it has no tokenizer."""
    main = next((files for files in _SETS if all(file in sizes for file in files)), None)
    if main is None:
        return []
    files = [*main, *(file for file in _COMPANIONS if file in sizes), *sorted(filter(_TEMPLATE.fullmatch, sizes))]
    # The model that a tokenizer.json was made from is only compared with it, so it is not worth a refusal.
    original = next((file for file in _SENTENCEPIECE if file in sizes), None)
    if main == _SETS[0] and original and sum(sizes[file] for file in [*files, original]) <= limits.FILE_BYTES.most:
        files.append(original)
    return files
