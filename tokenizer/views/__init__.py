"""Typed, plain data for the components in `tokenizer/web`. Every label is made visible here, and no markup is built."""
