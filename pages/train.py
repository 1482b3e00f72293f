from tokenizer.app import shell
from tokenizer.app.screens import homework, training_setup
from tokenizer.app.widgets import layout
from tokenizer.app.widgets.training import training


def steps() -> None:
    training(*training_setup.corpus(), training_setup.recipe(), training_setup.merges(), training_setup.address())


shell.page()
training_setup.draw()
layout.tabs("part", {"Steps": steps, "Worksheet": homework.worksheets, "Grade": homework.grading})
