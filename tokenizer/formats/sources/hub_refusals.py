"""Say why a request to Hugging Face failed, and what to do about it."""

from dataclasses import dataclass
from typing import Any, Literal

from tokenizer.formats.sources.hub_names import Place

_OR_FILES = "or give the tokenizer's own files"


@dataclass(frozen=True)
class Refusal:
    # "unavailable" means that the place may well exist, so that an earlier download can stand in for it.
    kind: Literal["unavailable", "no revision", "refused"]
    message: str


def explain(error: BaseException, place: Place, anonymous: bool) -> Refusal:
    from huggingface_hub import errors

    model, response = place.model, _response(error)
    status = response.status_code if response is not None else None
    code = response.headers.get("X-Error-Code") if response is not None else None
    has_token = response is not None and "authorization" in response.request.headers

    if code == "GatedRepo":
        remedy = (
            "This server uses no login, so download its tokenizer files yourself and upload them."
            if anonymous
            else f"Accept its terms on huggingface.co and run “hf auth login”, {_OR_FILES}."
        )
        return Refusal("unavailable", f"{model} is gated. {remedy}")
    if code == "RevisionNotFound":
        return Refusal(
            "no revision",
            f"{model} has no revision called {place.revision}. Name one of its branches, tags or commits, or leave out "
            "the @ and the revision.",
        )
    if status == 401 and has_token and code != "RepoNotFound":
        return Refusal(
            "refused",
            "Hugging Face refused your access token, which is wrong or has expired. Run “hf auth login” again, or "
            "correct or unset HF_TOKEN.",
        )
    # Without a token, 401 is the answer for a model that is private or does not exist.
    if status == 401 or isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return Refusal(
            "refused",
            f"There is no file or public Hugging Face model called {place}. Check the spelling.",
        )
    if status in (400, 403, 404):
        access = ", and that your access token may read it" if has_token and status == 403 else ""
        return Refusal(
            "no revision" if status == 404 else "refused",
            f"No file is called {place}, and Hugging Face refused it ({status}). Check the name{access}.",
        )
    if status == 429:
        return Refusal(
            "unavailable", f"Hugging Face is limiting requests, and refused {place}. Wait a few minutes, {_OR_FILES}."
        )
    if isinstance(error, errors.OfflineModeIsEnabled):
        remedy = "HF_HUB_OFFLINE is set, and it was not downloaded before. Unset that"
    else:
        remedy = f"It answered with error {status}. Try again later" if status else "Check the network"
    return Refusal("unavailable", f"Hugging Face cannot be reached for {place}. {remedy}, {_OR_FILES}.")


def _response(error: BaseException) -> Any:
    """A failed download reports that the file is not in the cache, and has the server's answer as its cause."""
    response = getattr(error, "response", None)
    return getattr(error.__cause__, "response", None) if response is None else response
