"""How two tokenizers differ, in their files and on a text."""
