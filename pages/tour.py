from tokenizer.app import shell
from tokenizer.app.screens import tour

shell.page()
tour.draw()
