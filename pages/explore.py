from tokenizer.app import shell
from tokenizer.app.screens import explore
from tokenizer.app.widgets import plain

loaded = shell.page_with_tokenizer()
with plain.errors_shown():
    explore.draw(loaded)
