from tokenizer.app import shell
from tokenizer.app.screens import tour
from tokenizer.app.widgets import plain

shell.page()
with plain.errors_shown():
    tour.draw()
