"""Download a model's tokenizer files, and nothing else, from Hugging Face."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from tokenizer import limits
from tokenizer.errors import LoadError, brief
from tokenizer.formats.sources import hub_files
from tokenizer.formats.sources.files import File
from tokenizer.progress import Progress, silent

_NAME = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?", re.ASCII)
_ADDRESS = re.compile(r"(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/([^?#]*).*")
_TIMEOUT_SECONDS = 20


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def model_name(typed: str) -> str:
    """The model that a name or a pasted address stands for."""
    typed = typed.strip()
    if not (address := _ADDRESS.fullmatch(typed)):
        return typed
    match address[1].strip("/").split("/"):
        case [*name, "tree" | "blob" | "resolve" | "raw", "main"] if len(name) <= 2:
            return "/".join(name)
        case [*name, "blob" | "resolve" | "raw", "main", _] if len(name) <= 2:
            return "/".join(name)
        case [*name] if len(name) <= 2:
            return "/".join(name)
    raise LoadError(
        f"{brief(typed, 100)} is not the top level of a model's main branch, and only that can be opened by its "
        "address. Download the files and give those."
    )


def fetch(name: str, progress: Progress = silent, anonymous: bool = False) -> list[File]:
    """`anonymous` is for a server that other people use: it leaves out this machine's login, and keeps no download."""
    if not anonymous:
        return _fetch(name, progress, None)
    with TemporaryDirectory() as folder:
        return _fetch(name, progress, folder)


def _fetch(name: str, progress: Progress, strangers_folder: str | None) -> list[File]:
    # Imported here because it is slow to load and most runs never need it.
    import huggingface_hub as hub
    from huggingface_hub import errors

    if not is_name(name):
        raise LoadError(f"{brief(name)} is not a Hugging Face name. Write it like openai-community/gpt2.")
    token = False if strangers_folder else None
    try:
        progress(0, "Looking up the model")
        listing = hub.model_info(name, files_metadata=True, token=token, timeout=_TIMEOUT_SECONDS).siblings or []
        sizes = {entry.rfilename: entry.size or 0 for entry in listing}
        wanted = hub_files.wanted(sizes)
        if not wanted:
            raise LoadError(f"{name} has no tokenizer files at its top level. Download yours and upload it.")
        limits.FILE_BYTES.check(sum(sizes[file] for file in wanted))
        paths = {}
        for done, file in enumerate(wanted, 1):
            progress(done / (len(wanted) + 1), f"Downloading {file}")
            paths[file] = Path(hub.hf_hub_download(name, file, token=token, cache_dir=strangers_folder))
    except LoadError:
        raise
    except errors.GatedRepoError as error:
        raise LoadError(
            f"{name} is gated. Accept its terms on huggingface.co and run “hf auth login”, or upload its tokenizer."
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise LoadError(f"There is no file or public Hugging Face model called {name}. Check the spelling.") from error
    except Exception as error:  # the HTTP client's own errors share no base class across versions of huggingface_hub
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            raise LoadError(
                f"No file is called {name}, and Hugging Face refused it ({status}). Check the name."
            ) from error
        paths = {} if strangers_folder else _downloaded_before(name)
        if not paths and status == 429:
            raise LoadError(
                f"Hugging Face is limiting requests, and refused {name}. Wait a few minutes, or give the file itself."
            ) from error
        if not paths:
            raise LoadError(
                f"Hugging Face cannot be reached for {name}. Check the network, or give the file itself."
            ) from error
    limits.FILE_BYTES.check(sum(path.stat().st_size for path in paths.values()))
    return [File(file, path.read_bytes()) for file, path in paths.items()]


def _downloaded_before(name: str) -> dict[str, Path]:
    from huggingface_hub import try_to_load_from_cache

    candidates = {file: try_to_load_from_cache(name, file) for file in hub_files.NAMES}
    cached = {file: Path(path) for file, path in candidates.items() if isinstance(path, str)}
    return {
        file: cached[file] for file in hub_files.wanted({file: path.stat().st_size for file, path in cached.items()})
    }
