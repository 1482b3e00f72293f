from tokenizer.app import shell
from tokenizer.app.state import session
from tokenizer.app.widgets import layout
from tokenizer.app.widgets.explorer import explorer

if layout.runnable(shell.page()):
    explorer(opening=session.opening())
