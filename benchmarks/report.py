"""What the benchmarks share: where the real files are, and how a figure is timed and printed."""

import argparse
import gc
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Job = Callable[[], Callable[[], object]]  # sets up, untimed, and returns the work to measure
RUNS = 5
ROOT = Path(__file__).parent.parent
LLAMA_3 = Path("tiktoken-llama3", "Meta-Llama-3-8B-Instruct.model")


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("--files", type=Path, default=ROOT.parent / "shared" / "files", help="the real test files")
    return made


def best_seconds(*jobs: Job) -> list[float]:
    """The jobs take turns, so that a busy moment on the machine falls on all of them."""

    def seconds(job: Job) -> float:
        work = job()
        gc.collect()
        start = time.process_time()
        _held_until_timed = work()
        return time.process_time() - start

    return [min(times) for times in zip(*([seconds(job) for job in jobs] for _ in range(RUNS)), strict=True)]


def print_table(rows: Iterable[Sequence[str]]) -> None:
    for number, row in enumerate(rows):
        print(f"| {' | '.join(row)} |" + ("" if number else "\n" + "|---" * len(row) + "|"), flush=True)
    print()
