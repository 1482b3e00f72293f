"""Download a model's tokenizer files, and nothing else, from Hugging Face.

huggingface_hub is imported where it is used, because it is slow to load and most runs never need it.
"""

from collections.abc import Mapping
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tokenizer import limits
from tokenizer.errors import LoadError
from tokenizer.formats.sources import hub_cache, hub_files, hub_gguf, hub_names, hub_refusals
from tokenizer.formats.sources.files import File
from tokenizer.formats.sources.hub_files import Choice
from tokenizer.formats.sources.hub_names import Place
from tokenizer.progress import Progress, silent

Fetched = tuple[str, list[File]]  # the name of what was chosen, and its files

_TIMEOUT_SECONDS = 20
_PIECE = 1 << 16


def fetch(name: str, progress: Progress = silent, anonymous: bool = False) -> Fetched:
    """`anonymous` is for a server that other people use: it leaves out this machine's login, and keeps no download."""
    places, refusals = hub_names.places(name), []
    for place in places:
        try:
            return _download(place, progress, anonymous)
        except (LoadError, CancelledError):
            raise
        except Exception as error:  # the HTTP client's errors share no base class across versions of huggingface_hub
            refusals.append(hub_refusals.explain(error, place, anonymous))
        if refusals[-1].kind != "no revision":
            break
    if refusals[-1].kind == "unavailable" and not anonymous:
        for place in places:
            if earlier := _downloaded_before(place, progress):
                return earlier
    raise LoadError(refusals[0 if refusals[-1].kind == "no revision" else -1].message)


def _download(place: Place, progress: Progress, anonymous: bool) -> Fetched:
    import huggingface_hub as hub

    token = False if anonymous else None  # None means the saved login
    progress(0, "Looking up the model")
    revision = None if place.revision == hub_names.MAIN else place.revision
    info = hub.HfApi(token=token).model_info(
        place.model, revision=revision, files_metadata=True, timeout=_TIMEOUT_SECONDS
    )
    sizes = {
        entry.rfilename: entry.size or 0 for entry in info.siblings or [] if hub_names.is_inner_path(entry.rfilename)
    }
    choice = hub_files.choose(place, sizes)
    first = choice.path(choice.main)
    url = hub.hf_hub_url(place.model, first, revision=revision)

    if hub_files.is_gguf(first):
        data = None if anonymous else hub_cache.kept_metadata(place, info.sha or "", first)
        data = data or _stream_metadata(url, choice.main, token, progress)
        if not anonymous:
            hub_cache.keep_metadata(place, info.sha or "", first, data)
        return str(choice.place), [File(choice.main, data)]

    # A download that meets a rate limit waits for minutes without a word. This request fails at once.
    sizes[first] = hub.get_hf_file_metadata(url, token=token, timeout=_TIMEOUT_SECONDS).size or sizes[first]
    wanted, paths = choice.within_limit(sizes), {}
    with TemporaryDirectory() as scratch:
        for done, file in enumerate(wanted, 1):
            progress(done / (len(wanted) + 1), f"Downloading {file}")
            path, folder = choice.path(file), scratch if anonymous else None
            paths[path] = Path(hub.hf_hub_download(place.model, path, revision=revision, token=token, cache_dir=folder))
        return _read(choice, paths)


def _stream_metadata(url: str, name: str, token: bool | None, progress: Progress) -> bytes:
    from huggingface_hub import get_session, hf_raise_for_status
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    headers = build_hf_headers(token=token)
    headers |= {"Range": f"bytes=0-{limits.FILE_BYTES.most}", "Accept-Encoding": "identity"}
    with get_session().stream("GET", url, headers=headers, timeout=_TIMEOUT_SECONDS) as response:
        hf_raise_for_status(response)
        return hub_gguf.metadata_of(response.iter_bytes(_PIECE), name, progress)


def _downloaded_before(place: Place, progress: Progress) -> Fetched | None:
    paths = hub_cache.downloaded(place)
    try:
        choice = hub_files.choose(place, paths)
    except LoadError:  # what the disk lacks says nothing about the model
        return None
    if not hub_files.is_gguf(name := choice.main):
        return _read(choice, paths)
    with paths[choice.path(name)].open("rb") as stream:  # another program may have downloaded all of it
        data = hub_gguf.metadata_of(iter(partial(stream.read, _PIECE), b""), name, progress)
    return str(choice.place), [File(name, data)]


def _read(choice: Choice, paths: Mapping[str, Path]) -> Fetched:
    """The sizes are checked again, because a listing may leave them out."""
    files = choice.within_limit({path: local.stat().st_size for path, local in paths.items()})
    return str(choice.place), [
        File(file, paths[choice.path(file)].read_bytes()) for file in files if choice.path(file) in paths
    ]
