from functools import partial

from tokenizer.app import shell
from tokenizer.app.screens import comparison
from tokenizer.app.widgets import layout, plain

a = shell.page()
b = comparison.choose_other(a)
parts = {"On your text": comparison.on_text, "In the files": comparison.in_files, "On a corpus": comparison.on_corpus}
with plain.errors_shown():
    comparison.headline(a, b)
    layout.tabs("part", {title: partial(draw, a, b) for title, draw in parts.items()})
