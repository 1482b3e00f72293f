import re

import pytest

from tokenizer import limits, samples

ROOT = samples.FOLDER.parent.parent


def test_every_limit_is_documented_with_its_value():
    documented = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            assert f"| {limit.subject.rstrip(',')} | {limit} |" in documented


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+\.(?:md|png))[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
