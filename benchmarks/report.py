"""What the benchmarks share: where the real files are, and how a figure is judged and printed."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).parent.parent
LLAMA_3 = Path("tiktoken-llama3", "Meta-Llama-3-8B-Instruct.model")


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("--files", type=Path, default=ROOT.parent / "shared" / "files", help="the real test files")
    return made


def verdict(figure: float, target: float) -> str:
    return "met" if figure <= target else "**missed**"


def print_table(rows: Iterable[Sequence[str]]) -> None:
    for number, row in enumerate(rows):
        print(f"| {' | '.join(row)} |" + ("" if number else "\n" + "|---" * len(row) + "|"), flush=True)
    print()
