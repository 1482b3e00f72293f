"""Apply fixes, save, and diagnose what was saved, until nothing that was asked for is left."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from tokenizer.diagnostics.diagnosis import Diagnosis, diagnose
from tokenizer.diagnostics.findings import Finding
from tokenizer.diagnostics.rules import RULES
from tokenizer.formats import reading
from tokenizer.formats.sources.files import File
from tokenizer.formats.writing import write
from tokenizer.progress import Progress, silent
from tokenizer.spec import Spec

_MOST_ROUNDS = 8


@dataclass(frozen=True)
class Repair:
    spec: Spec
    fixed: Sequence[Finding]
    remaining: Diagnosis
    lost: Sequence[Finding]  # damage that the saved file no longer shows


def choosing(unsafe: bool = False, rules: Collection[str] = ()) -> Callable[[Finding], bool]:
    """A note is no fault, so its fix is applied only if its rule is named."""

    def wanted(finding: Finding) -> bool:
        asked = finding.rule.name in rules if rules else finding.severity != "note"
        return asked and finding.fix is not None and (unsafe or finding.fix.safe)

    return wanted


def fixed(spec: Spec, findings: Iterable[Finding]) -> Spec:
    """In the order of the rules, since each judged the file with the masking faults before it mended."""
    for finding in sorted(findings, key=lambda finding: RULES.index(finding.rule)):
        spec = finding.fix.apply(spec) if finding.fix else spec
    return spec


def lost_for_good(diagnosis: Diagnosis) -> bool:
    """What is left of a cut-off file is no ground for adding tokens: their ids belong to those that were lost."""
    return any(finding.lasting and finding.fix is None for finding in diagnosis.findings)


def repair(spec: Spec, wanted: Callable[[Finding], bool], progress: Progress = silent) -> Repair:
    diagnosis = diagnose(spec, progress=progress)
    lost = [finding for finding in diagnosis.findings if finding.lasting]
    done: list[Finding] = []
    saved = b""
    for _ in range(_MOST_ROUNDS):
        chosen = list(filter(wanted, diagnosis.findings))
        if (saved and not chosen) or saved == (saved := write(fixed(spec, chosen)).data):
            break
        done += chosen
        spec = replace(reading.read([File("tokenizer.json", saved)], spec.name), configs=spec.configs)
        if lost_for_good(diagnosis):
            return Repair(spec, done, Diagnosis([f for f in diagnosis.findings if not (wanted(f) or f.lasting)]), lost)
        diagnosis = diagnose(spec, progress=progress)
    return Repair(spec, done, diagnosis, lost)
