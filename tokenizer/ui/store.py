"""Loaded tokenizers, and all else that the server holds for visitors, within bounds on memory.

An entry's key is a digest of its content, so a visitor reaches it only by bringing the same file or its link.
"""

import hashlib
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Generic, TypeVar, cast

from tokenizer import limits
from tokenizer.engine.allocation import collector_paused
from tokenizer.engine.tokenizer import Tokenizer
from tokenizer.errors import InputError
from tokenizer.formats import reading
from tokenizer.formats.files import File, uncached
from tokenizer.spec import Spec
from tokenizer.ui import courtesy

Value = TypeVar("Value")

# Generous for a token or merge with its share of the tables, findings and word cache worked out later.
_BYTES_PER_ENTRY = 1_000
_BYTES_PER_TOKENIZER = 20 * limits.MB
_RESULT_BYTES_PER_TOKEN = 300  # the charts keep several tables with a row for each
_MEMOS_KEPT = 60


@dataclass
class _Attempt:
    lock: threading.Lock = field(default_factory=threading.Lock)
    refusal: InputError | None = None


class Cache(Generic[Value]):
    """Drops the least recently used. When sixty visitors ask at once, one computes and all get the outcome."""

    def __init__(self, capacity: int, weigh: Callable[[Value], int] = lambda _: 1) -> None:
        self._capacity, self._weigh = capacity, weigh
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._computing: dict[Hashable, _Attempt] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def get_or_compute(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        with self._lock:
            attempt = self._computing.setdefault(key, _Attempt())
        with attempt.lock:
            if attempt.refusal:
                raise attempt.refusal
            try:
                if (value := self.get(key)) is None:
                    self._put(key, value := compute())
                return value
            except InputError as error:
                attempt.refusal = error
                raise
            finally:
                self._computing.pop(key, None)

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._entries.pop(key, None)

    def _put(self, key: Hashable, value: Value) -> None:
        weight = self._weigh(value)
        with self._lock:
            self._entries[key] = value, weight
            while len(self._entries) > 1 and sum(weight for _, weight in self._entries.values()) > self._capacity:
                self._entries.popitem(last=False)


@dataclass(frozen=True, eq=False)
class Loaded:
    key: str
    spec: Spec
    tokenizer: Tokenizer | None  # None if it cannot run
    refusal: str
    files: Sequence[File]
    overrides: Mapping[str, str]
    _memos: Cache[Any] = field(default_factory=lambda: Cache(_MEMOS_KEPT))

    def memo(self, name: Hashable, compute: Callable[[], Value]) -> Value:
        """Work something out once for this tokenizer. It is forgotten with it."""
        return cast(Value, self._memos.get_or_compute(name, compute))

    def on_corpus(self, name: str, corpus: str, compute: Callable[[], Value]) -> Value:
        """Likewise for a result on a corpus. Every visitor may bring another, so these have a bound of their own."""
        weight = sys.getsizeof(corpus) + _RESULT_BYTES_PER_TOKEN * len(self.spec.model.vocab)
        return cast(Value, results.get_or_compute(digest(self.key, name, corpus), lambda: (compute(), weight))[0])

    def remembered(self, name: Hashable) -> Any:
        return self._memos.get(name)


def _size(files: Sequence[File]) -> int:
    return sum(len(file.data) for file in files)


def _weight(loaded: Loaded) -> int:
    model = loaded.spec.model
    entries = len(model.vocab) + len(model.merges) + len(loaded.spec.added_tokens)
    text = _size(loaded.files) + 8 * sum(map(len, model.ids))
    return min(_BYTES_PER_TOKENIZER, 10_000 * entries) + _BYTES_PER_ENTRY * entries + text


tokenizers: Cache[Loaded] = Cache(limits.STORE_BYTES.most, _weight)
texts: Cache[str] = Cache(limits.HELD_TEXT_BYTES.most, sys.getsizeof)  # corpora
results: Cache[tuple[Any, int]] = Cache(limits.RESULT_BYTES.most, itemgetter(1))
homework: Cache[list[File]] = Cache(limits.HOMEWORK_BYTES.most, _size)


def digest(*parts: str | bytes) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="surrogatepass")
        hasher.update(len(data).to_bytes(8) + data)
    return hasher.hexdigest()[:24]


def hold_text(text: str) -> str:
    texts.get_or_compute(key := digest(text), lambda: text)
    return key


def hold_homework(files: Sequence[File]) -> str:
    limits.HOMEWORK_BYTES.check(_size(files))
    homework.get_or_compute(key := _digest_of(files), lambda: list(files))
    return key


def _digest_of(files: Sequence[File], *others: str) -> str:
    return digest(*others, *(part for file in files for part in (file.name, file.data)))


def open_files(files: Sequence[File], name: str = "", overrides: Mapping[str, str] | None = None) -> Loaded:
    """Raises LoadError if the files cannot be read. A tokenizer that reads but cannot run is kept for diagnosis."""
    overrides = dict(sorted((overrides or {}).items()))
    ordered = sorted(files, key=lambda file: file.name)
    key = _digest_of(ordered, name, repr(overrides))

    @courtesy.giving_way()
    @collector_paused()
    def read() -> Loaded:
        return _loaded(key, reading.read(uncached(ordered), name, overrides), ordered, overrides)

    return tokenizers.get_or_compute(key, read)


def open_spec(key: str, spec: Spec) -> Loaded:
    return tokenizers.get_or_compute(key, lambda: _loaded(key, spec, [], {}))


def _loaded(key: str, spec: Spec, files: Sequence[File], overrides: Mapping[str, str]) -> Loaded:
    try:
        loaded = Loaded(key, spec, Tokenizer(spec), "", files, overrides)
    except InputError as error:
        loaded = Loaded(key, spec, None, str(error), files, overrides)
    limits.STORE_BYTES.check(_weight(loaded))
    return loaded
