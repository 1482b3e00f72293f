"""Open any tokenizer file and see why each token comes out.

tok = tokenizer.load("vocab.json", "merges.txt")
tok.encode("text")
"""

from tokenizer.deployment import loaders
from tokenizer.errors import EncodeError, LoadError
from tokenizer.formats.sources import paths
from tokenizer.public import Tokenizer

__version__ = "0.2.0"
__all__ = ["EncodeError", "LoadError", "load"]


def load(*source: paths.Source, **assume: str) -> Tokenizer:
    """Load from paths, a folder, a zip or a Hugging Face name. Raises LoadError, whose message names the remedy.

    Keywords override what had to be assumed about a file, such as `pattern="gpt-2"`. With
    `loader="transformers-4"` or `"transformers-5"`, the ids are those that AutoTokenizer gives for the folder.
    """
    name, files = paths.gather(source)
    return Tokenizer(loaders.read(files, name, {option: str(value) for option, value in assume.items()}))
