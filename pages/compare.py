from functools import partial

from tokenizer.app import shell
from tokenizer.app.screens import comparison
from tokenizer.app.state.page_views import CompareView
from tokenizer.app.widgets import layout, plain

a = shell.page_with_tokenizer()
layout.heading("Compare", "See how two tokenizers differ, and why.")
b = comparison.choose_other(a)
parts = {"On your text": comparison.on_text, "In the files": comparison.in_files, "On a corpus": comparison.on_corpus}
with plain.errors_shown():
    comparison.headline(a, b)
    layout.tabs(CompareView, "part", {title: partial(draw, a, b) for title, draw in parts.items()})
