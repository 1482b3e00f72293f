"""Read the key-value block at the start of a GGUF file, and none of the weights after it."""

import struct
from typing import Any, BinaryIO

from tokenizer import limits
from tokenizer.errors import LoadError

MAGIC = b"GGUF"
_NUMBERS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_STRING, _ARRAY = 8, 9


def read_metadata(stream: BinaryIO, name: str) -> dict[str, Any]:
    """Leaves the stream at the end of the metadata."""
    damaged = LoadError(f"{name} is a GGUF file whose metadata is cut off or damaged. Download it again.")
    used = 0

    def take(size: int) -> bytes:
        nonlocal used
        used += size
        if used > limits.FILE_BYTES.most or len(data := stream.read(size)) < size:
            raise damaged
        return data

    def numbers(code: str, count: int = 1) -> tuple[Any, ...]:
        data = take(count * struct.calcsize(code))
        return struct.unpack(f"{order}{count}{code}", data)

    def string() -> str:
        return take(int.from_bytes(take(8), "little" if order == "<" else "big")).decode(errors="replace")

    def value(kind: int, depth: int = 0) -> Any:
        limits.NESTING.check(depth)
        if kind == _STRING:
            return string()
        if kind in _NUMBERS:
            return numbers(_NUMBERS[kind])[0]
        if kind != _ARRAY:
            raise damaged
        [inner], [count] = numbers("I"), numbers("Q")
        limits.ENTRIES.check(count)
        if inner in _NUMBERS:
            return list(numbers(_NUMBERS[inner], count))
        return [string() if inner == _STRING else value(inner, depth + 1) for _ in range(count)]

    version = take(8)[4:]
    order = ">" if version.startswith(b"\0") else "<"
    if struct.unpack(order + "I", version)[0] not in (2, 3):
        raise LoadError(f"{name} is in a GGUF version other than 2 and 3. Convert the model again with llama.cpp.")
    _, count = numbers("Q", 2)
    limits.ENTRIES.check(count)
    return {string(): value(numbers("I")[0]) for _ in range(count)}
