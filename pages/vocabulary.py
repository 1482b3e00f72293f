from tokenizer.app import shell
from tokenizer.app.screens import vocabulary
from tokenizer.app.widgets import layout

loaded = shell.page()
layout.tabs(
    "list",
    {
        "Tokens": lambda: vocabulary.tokens_tab(loaded),
        "Merges": lambda: vocabulary.merges_tab(loaded),
        "Why is this not one token?": lambda: vocabulary.why_tab(loaded),
    },
)
