"""Every page, without a browser."""

import json

import pytest
from streamlit.testing.v1 import AppTest

from tokenizer import samples
from tokenizer.app.server import store
from tokenizer.app.server.cache import Cache
from tokenizer.errors import LoadError
from tokenizer.formats.sources import hub
from tokenizer.formats.sources.files import File

ROOT = samples.FOLDER.parent.parent
PAGES = sorted(path.name for path in (ROOT / "pages").glob("*.py"))


def link_to(edit=lambda document: None):
    document = json.loads(samples.tokenizer_path("english").read_bytes())
    edit(document)
    return "file:" + store.open_files([File("**t**.json", json.dumps(document).encode())]).key


CONDITIONS = {
    "healthy": lambda document: None,
    "broken": lambda document: (document["model"]["vocab"].pop("Q"), document.update(decoder=None)),
    "unrunnable": lambda document: (document["model"]["vocab"].pop("he"), document.update(normalizer={"type": "New"})),
}


def visit(page="explore.py", **address):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.switch_page(f"pages/{page}")
    app.query_params.update(address)
    app.run()
    assert not app.exception
    return app


def said(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("condition", CONDITIONS)
@pytest.mark.parametrize("page", PAGES)
def test_every_page_renders(page, condition):
    assert "**t**.json" in said(visit(page, tokenizer=link_to(CONDITIONS[condition])))


def test_an_unrunnable_tokenizer_says_why():
    assert "cannot run" in said(visit(tokenizer=link_to(CONDITIONS["unrunnable"])))


def test_a_file_that_left_the_cache_is_asked_for_again_and_the_text_stays(monkeypatch):
    app = visit(tokenizer=link_to(), text="my own words")
    monkeypatch.setattr(store, "tokenizers", Cache(10))
    assert "Upload the file again" in said(app.run())
    assert json.loads(app.get("bidi_component")[-1].proto.json)["view"]["text"] == "my own words"


@pytest.mark.parametrize("link", ["file:{}", "hub:{}", "sample:{}", "{}"])
def test_a_link_cannot_read_a_path_on_the_server(link):
    shown = said(visit(tokenizer=link.format(samples.tokenizer_path("dna"))))
    assert "Showing another tokenizer" in shown
    assert "1,000 merges" in shown


def test_a_hub_failure_is_shown_and_the_app_goes_on(monkeypatch):
    def offline(*_, **__):
        raise LoadError("Hugging Face cannot be reached")

    monkeypatch.setattr(hub, "fetch", offline)
    assert "cannot be reached" in said(visit(tokenizer="hub:someone/something"))


@pytest.mark.parametrize("page", ["explore.py", "train.py", "compare.py", "tour.py"])
def test_a_nonsense_address_is_harmless(page):
    keys = "merges step word focus input recipe count ties symbols pattern part stop other corpus_file".split()
    assert "1,000 merges" in said(visit(page, **dict.fromkeys(keys, "-1e9(²")))
