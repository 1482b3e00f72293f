"""What was downloaded from Hugging Face before, so that it opens without the network."""

import re
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from tokenizer.formats.sources.hub_names import Place

_COMMIT = re.compile(r"[0-9a-f]{40}")


def downloaded(place: Place) -> dict[str, Path]:
    """The files of this revision that are on the disk, by their path within the model."""
    from huggingface_hub import constants

    found: dict[str, Path] = {}
    for model in (_own_folder(place), _model_folder(Path(constants.HF_HUB_CACHE), place)):
        with suppress(OSError):
            ref = model / "refs" / place.revision
            snapshot = model / "snapshots" / (ref.read_text().strip() if ref.is_file() else place.revision)
            found |= {path.relative_to(snapshot).as_posix(): path for path in snapshot.rglob("*") if path.is_file()}
    return found


def kept_metadata(place: Place, commit: str, path: str) -> bytes | None:
    with suppress(OSError):
        if _COMMIT.fullmatch(commit):
            return (_own_folder(place) / "snapshots" / commit / path).read_bytes()
    return None


def keep_metadata(place: Place, commit: str, path: str, data: bytes) -> None:
    """In a folder of our own: in huggingface_hub's, other programs would take the start of a GGUF for all of it."""
    with suppress(OSError):  # a full or read-only disk only costs another download
        if _COMMIT.fullmatch(commit):
            _write(_own_folder(place) / "snapshots" / commit / path, data)
            _write(_own_folder(place) / "refs" / place.revision, commit.encode())


def _write(path: Path, data: bytes) -> None:
    """All at once, so that an interrupted run leaves no half of a file under its name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(uuid4().hex)
    draft.write_bytes(data)
    draft.replace(path)


def _own_folder(place: Place) -> Path:
    from huggingface_hub import constants

    return _model_folder(Path(constants.HF_ASSETS_CACHE) / "tokenizer-explorer", place)


def _model_folder(cache: Path, place: Place) -> Path:
    return cache / f"models--{place.model.replace('/', '--')}"
