from tokenizer.app import shell
from tokenizer.app.screens import findings, findings_in_corpus, repair
from tokenizer.app.widgets import health, layout, plain

loaded = shell.page()
with plain.errors_shown():
    diagnosis = health.diagnosis(loaded)
    repair.result(loaded)
    findings.verdict(diagnosis)
    layout.tabs(
        "diagnose_tab",
        {
            "Findings": lambda: findings.listing(loaded, diagnosis),
            "Repair": lambda: repair.draw(loaded, diagnosis),
            "Your corpus": lambda: findings_in_corpus.draw(loaded),
        },
    )
