"""Unpack zips, leaving out what cannot belong to a tokenizer."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import PurePosixPath

from tokenizer import limits
from tokenizer.errors import LoadError
from tokenizer.formats.sources.files import File

_WEIGHTS = (".safetensors", ".bin", ".pt", ".pth", ".ckpt", ".h5", ".onnx", ".msgpack", ".ot", ".tflite", ".npz")


def is_clutter(path: str) -> bool:
    """In a folder or zip: model weights, and what tools and operating systems leave behind."""
    parts = PurePosixPath(path).parts
    return path.endswith(_WEIGHTS) or any(part.startswith((".", "__")) and part != ".." for part in parts)


def unpack(files: Iterable[File]) -> list[File]:
    """Replace each zip by the files in it."""
    unpacked: list[File] = []
    for file in files:
        used = sum(len(done.data) for done in unpacked)
        limits.FILE_BYTES.check(used + len(file.data))
        unpacked += _unzip(file, used) if file.data.startswith(b"PK\3\4") else [file]
        limits.FILES.check(len(unpacked))
    return unpacked


def _unzip(file: File, used: int) -> list[File]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir() and not is_clutter(entry.filename)]
            limits.FILES.check(len(entries))
            # The other methods expand a whole block at once, however large that is.
            if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
                raise LoadError(f"{file.name} is a zip with unusual compression. Unpack it and give the files inside.")
            limits.FILE_BYTES.check(used + sum(entry.file_size for entry in entries))
            # A read of the declared size stops there, whatever the entry really expands to.
            return [File(entry.filename, archive.open(entry).read(entry.file_size)) for entry in entries]
    except LoadError:
        raise
    except (zipfile.BadZipFile, zlib.error, RuntimeError, OSError, EOFError, ValueError) as error:
        raise LoadError(f"{file.name} is a damaged or locked zip. Unpack it and give the files inside.") from error
