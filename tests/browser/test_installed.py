import os
import subprocess
import sys

from tests.browser.driving import ROOT, expect_step, serving


def test_the_wheel_serves_the_app_from_any_folder(visit, tmp_path, monkeypatch):
    target = tmp_path / "installed"
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, wheel], check=True)
    monkeypatch.setenv("PYTHONPATH", os.fspath(target))
    with serving(command=[os.fspath(target / "bin" / "tokenizer-explorer")], cwd=tmp_path) as (server, _):
        expect_step(visit(f"{server}/train?step=2"), 2)
        expect_step(visit(f"{server}/?step=3"), 3)
