import sys
from types import SimpleNamespace

import pytest

from tokenizer.ui import courtesy


@pytest.fixture
def clock(monkeypatch):
    """Time moves only when the work says so, or by sleeping."""
    clock = SimpleNamespace(worked=0.0, slept=0.0)
    clock.monotonic, clock.thread_time = lambda: 100 + clock.worked + clock.slept, lambda: clock.worked
    clock.sleep = lambda seconds: setattr(clock, "slept", clock.slept + seconds)
    for name, value in (("time", clock), ("_turn", SimpleNamespace()), ("_last_typed", 0.0)):
        monkeypatch.setattr(courtesy, name, value)
    return clock


@pytest.mark.parametrize(("typing", "share"), [(True, 0.25), (False, 1.0)])
def test_work_that_reports_nothing_takes_a_quarter_of_the_time_while_others_type(clock, typing, share):
    def step():
        clock.worked += 0.01
        if typing:
            courtesy.someone_typed()

    step()
    before = sys.getprofile()
    with courtesy.giving_way():
        for _ in range(100):
            step()
    assert clock.worked / (clock.worked + clock.slept) == pytest.approx(share, abs=0.01)
    assert sys.getprofile() is before
