"""Run long work in other processes, so that it cannot slow down, exhaust or crash the server.

These are plain subprocesses, which start the same way on every system. `multiprocessing` would run the main module
again in each, and under Streamlit the main module is a page.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import psutil

from tokenizer import limits
from tokenizer.errors import InputError
from tokenizer.progress import Progress

Value = TypeVar("Value")

_WORKERS = 4
_POLL_SECONDS = 0.05
_KEPT_BELOW_BYTES = 200 * limits.MB  # Python seldom gives memory back, so a worker that has grown is replaced
_DIED = (
    "The process that was doing this work stopped unexpectedly, perhaps because the server ran out of memory. "
    "Try again, or use the command line."
)


class _Worker:
    def __init__(self) -> None:
        # -P keeps a tokenizer.py in the current folder from being taken for our package.
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "tokenizer.app.server.worker_loop"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        self._pid = self._child.pid
        self._progress = (0.0, "Starting")
        self._answer: tuple[str, Any] = ("died", None)

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def memory(self) -> int:
        with suppress(psutil.Error):
            return psutil.Process(self._pid).memory_info().rss
        return 0

    def stop(self) -> None:
        self._child.kill()
        self._child.wait()

    def ask(self, request: object, progress: Progress) -> tuple[str, Any]:
        """The worker's answer: ("result", value) or ("error", exception)."""
        self._progress, self._answer = (0.0, "Starting"), ("died", None)
        # Pipes block, so a thread does the talking while this one watches the limits.
        talk = threading.Thread(target=self._talk, args=[request], daemon=True)
        talk.start()
        started = time.monotonic()
        while talk.is_alive():
            progress(*self._progress)
            limits.WORK_SECONDS.check(time.monotonic() - started)
            limits.WORK_BYTES.check(self.memory())
            talk.join(_POLL_SECONDS)
        answer, self._answer = self._answer, ("died", None)
        if answer[0] == "died":
            raise InputError(_DIED)
        return answer

    def _talk(self, request: object) -> None:
        assert self._child.stdin and self._child.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(request, self._child.stdin)
            self._child.stdin.flush()
            while (message := pickle.load(self._child.stdout))[0] == "progress":
                _, self._pid, self._progress = message  # on Windows the child may be only a launcher
            self._answer = message


_turns = threading.Semaphore(_WORKERS)
_idle: list[_Worker] = []


def run(function: Callable[..., Value], *arguments: object, progress: Progress) -> Value:
    """`function(*arguments, progress)` in a worker. An exception from `progress` cancels it."""
    while not _turns.acquire(timeout=_POLL_SECONDS):
        progress(0, "Waiting for other visitors' work to finish")
    try:
        kind, value = _ask_a_worker((function, arguments), progress)
    finally:
        _turns.release()
    if kind == "error":
        raise value
    return cast(Value, value)


def task(function: Callable[..., Value], *arguments: object) -> Callable[[Progress], Value]:
    """The same, as the work of a Job."""
    return lambda progress: run(function, *arguments, progress=progress)


def _ask_a_worker(request: object, progress: Progress) -> tuple[str, Any]:
    worker = _idle_worker() or _Worker()
    try:
        answer = worker.ask(request, progress)
    except BaseException:
        worker.stop()
        raise
    if worker.memory() < _KEPT_BELOW_BYTES:
        _idle.append(worker)
    else:
        worker.stop()
    return answer


def _idle_worker() -> _Worker | None:
    with suppress(IndexError):
        while not (worker := _idle.pop()).is_alive():
            worker.stop()
        return worker
    return None
