"""Long work under plain `streamlit run app.py`, where the main module is a page."""

import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driving import expect_step, serving, upload_corpus

# Training on it takes minutes.
SLOW = "/train?recipe=minbpe&read_as=text&count=100000"
CORPUS = "".join(map(str, range(480_000))).encode()


@pytest.fixture
def training(visit):
    with serving(command=[sys.executable, "-m", "streamlit", "run", "app.py"]) as (server, process):
        page = visit(server + SLOW)
        expect_step(page, 0)
        upload_corpus(page, CORPUS)
        expect(page.get_by_test_id("stProgress")).to_contain_text("Training")
        page.keyboard.press("Escape")
        yield page, psutil.Process(process.pid)


def busiest_worker(server):
    return max(server.children(), key=lambda worker: worker.memory_info().rss)


def test_cancelling_ends_the_worker_until_the_visitor_starts_again(training):
    page, server = training
    worker = busiest_worker(server)
    page.get_by_role("button", name="Cancel", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("You cancelled")
    assert not psutil.wait_procs([worker], timeout=60)[1]
    page.get_by_role("button", name="Start again").click()
    expect(page.get_by_test_id("stProgress")).to_be_visible()


def test_a_worker_that_dies_gives_a_message_and_the_server_lives_on(training, visit):
    page, server = training
    busiest_worker(server).kill()
    expect(page.get_by_role("alert")).to_contain_text("stopped unexpectedly")
    expect_step(visit(page.url.partition("?")[0] + "?recipe=hf-course&step=2"), 2)
