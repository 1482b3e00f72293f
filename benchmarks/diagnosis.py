"""Time the `check` command and print a Markdown table: `python -m benchmarks.diagnosis`.

Each run is a new process, so the time includes starting Python and reading the file. The best of several counts.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from huggingface_hub import hf_hub_download

from benchmarks.report import LLAMA_3, ROOT, parser, print_table

RUNS = 3


def command(*arguments: str | Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([sys.executable, "-m", "tokenizer", *arguments], cwd=ROOT, capture_output=True, check=True)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    ranks = parser(__doc__).parse_args().files.resolve() / LLAMA_3
    with tempfile.TemporaryDirectory() as folder:
        converted = Path(folder, "tokenizer.json")
        command("convert", ranks, "-o", converted)
        rows = [["`check` on", "Time", "CPU time"]]
        for name, path in (
            ("GPT-2", hf_hub_download("openai-community/gpt2", "tokenizer.json")),
            ("Llama 3, as a rank file", ranks),
            ("Llama 3, as a tokenizer.json", converted),
        ):
            seconds, cpu_seconds = min(command("check", path) for _ in range(RUNS))
            rows.append([name, f"{seconds:.1f} s", f"{cpu_seconds:.1f} s"])
    print_table(rows)


if __name__ == "__main__":
    main()
