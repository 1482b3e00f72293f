"""What runs in a worker process: take a task from the server, report on it, answer, and wait for the next.

Only the server writes to this process, so the pickles here never come from a visitor's file.
"""

import os
import pickle
import signal
import sys
import time
import traceback
from contextlib import suppress

import psutil

from tokenizer import limits
from tokenizer.errors import InputError

_SECONDS_BETWEEN_REPORTS = 0.05
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)  # the name exists only on Windows


def _send(*message: object) -> None:
    assert sys.__stdout__
    pickle.dump(message, sys.__stdout__.buffer)
    sys.__stdout__.buffer.flush()


def _do_a_task() -> None:
    task, arguments = pickle.load(sys.stdin.buffer)
    last_report = -_SECONDS_BETWEEN_REPORTS

    def progress(done: float, doing: str) -> None:
        nonlocal last_report
        if time.monotonic() - last_report >= _SECONDS_BETWEEN_REPORTS:
            last_report = time.monotonic()
            _send("progress", os.getpid(), (done, doing))

    try:
        result = task(*arguments, progress)
    except InputError as error:
        _send("error", error)
    except MemoryError:
        _send("error", limits.WORK_BYTES.refusal())
    except Exception:
        _send("error", RuntimeError(traceback.format_exc()))
    else:
        _send("result", result)


def main() -> None:
    sys.stdout = sys.stderr  # a stray print must not get among the pickles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C ends the server, and that closes our pipes
    with suppress(psutil.Error):
        psutil.Process().nice(_LOW_PRIORITY)  # visitors who are typing come first
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            _do_a_task()


if __name__ == "__main__":
    main()
