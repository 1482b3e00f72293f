"""A pattern that the engine runs and Oniguruma refuses is an error at its field."""

import pytest
import tokenizers

from tests.diagnostics.plantings import dumped, examine, healthy
from tests.formats.format_helpers import opened
from tokenizer.formats.writing import write

TEXT = "the café-bar"


def with_pattern(section, source):
    return dumped(healthy("bytes") | {section: {"type": "Replace", "pattern": {"Regex": source}, "content": "x"}})


def refusals(text):
    return [
        finding for finding in examine({"tokenizer.json": text})[1].findings if finding.rule.name == "invalid-stage"
    ]


@pytest.mark.parametrize("section", ["normalizer", "decoder"])
@pytest.mark.parametrize(
    ("source", "said"),
    [("(?P<n>a)", "“(?P<n>” at character 1"), (r"a\b+", "“+” at character 4"), ("(?<!(a))b", "look-behind")],
)
def test_it_is_reported_and_the_file_still_runs(section, source, said):
    text = with_pattern(section, source)
    with pytest.raises(Exception):  # noqa: B017 (tokenizers raises a bare Exception)
        tokenizers.Tokenizer.from_str(text)
    [finding] = refusals(text)
    assert (finding.severity, finding.where) == ("error", [f"/{section}/pattern/Regex"])
    assert said in finding.message
    assert opened({"tokenizer.json": text}).encode(TEXT)


def test_the_repaired_file_loads_and_gives_the_ids_that_were_shown():
    text = with_pattern("normalizer", r"(?P<n>\xe9)[\s-.]")
    [finding] = refusals(text)
    repaired = write(finding.fix.apply(opened({"tokenizer.json": text}).spec)).data.decode()
    assert tokenizers.Tokenizer.from_str(repaired).encode(TEXT).ids == opened({"tokenizer.json": text}).encode(TEXT)
    assert not refusals(repaired)
