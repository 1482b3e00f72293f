"""Take the metadata from the start of a GGUF file as it arrives, and stop before the weights."""

import io
from collections.abc import Iterator

from tokenizer import limits
from tokenizer.formats.sources import gguf_metadata
from tokenizer.progress import Progress

_USUAL_BYTES = 4 * limits.MB  # only paces the progress bar: the size is not known until the end is reached


class _Arriving(io.BytesIO):
    """Takes in more pieces only when a read needs them."""

    def __init__(self, pieces: Iterator[bytes], name: str, progress: Progress) -> None:
        super().__init__()
        self._pieces, self._name, self._progress, self._size = pieces, name, progress, 0

    def read(self, size: int | None = -1, /) -> bytes:
        start = self.tell()
        while start + (size or 0) > self._size and (piece := next(self._pieces, None)) is not None:
            self.seek(self._size)
            self._size += self.write(piece)
            self.seek(start)
            self._progress(self._size / (self._size + _USUAL_BYTES), f"Reading the start of {self._name}")
        return super().read(size)


def metadata_of(pieces: Iterator[bytes], name: str, progress: Progress) -> bytes:
    stream = _Arriving(pieces, name, progress)
    if stream.read(len(gguf_metadata.MAGIC)) != gguf_metadata.MAGIC:
        return stream.getvalue()  # enough for the reader to say what it is instead
    stream.seek(0)
    gguf_metadata.read_metadata(stream, name)
    return stream.getvalue()[: stream.tell()]
