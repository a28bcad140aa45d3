"""Finds the GGUF file that LOREBOUND_LOCAL_MODEL names, and downloads it if need be."""

import re
from collections.abc import Iterable
from pathlib import Path

from core.engine.errors import Refusal

# "owner/repository", then either "/file.gguf" or ":quantisation" or nothing.
_HUB_NAME = re.compile(
    r"(?:(?:https://)?(?:huggingface|hf)\.co/)?(?P<repository>\w[\w.-]*/\w[\w.-]*(?<!\.gguf))"
    r"(?::(?P<kind>\w+)|/(?:(?:blob|resolve)/main/)?(?P<file>\w[\w./-]*\.gguf))?/?",
    re.IGNORECASE,
)
_NOT_WHOLE = re.compile(r"mmproj|-\d{5}-of-\d{5}")  # an image encoder, or one part of several
_PREFERRED = ("q4_k_m", "q8_0")
_LISTED = 8


def model_file(name: str, folder: Path) -> Path:
    """The file of this name. One from Hugging Face is downloaded into `folder`, once."""
    path = Path(name).expanduser()
    if not path.exists() and (match := _HUB_NAME.fullmatch(name)):
        path = _downloaded(match, folder / match["repository"])
    try:
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise Refusal(f"{path} is not a GGUF file.")
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}.") from None
    return path


def _downloaded(name: re.Match[str], folder: Path) -> Path:
    if kept := _chosen(name, (path.relative_to(folder).as_posix() for path in folder.rglob("*"))):
        return folder / kept
    import huggingface_hub

    repository = name["repository"]
    try:
        files = huggingface_hub.list_repo_files(repository)
        if chosen := _chosen(name, files):
            return Path(huggingface_hub.hf_hub_download(repository, chosen, local_dir=folder))
    except Exception as error:  # the library raises its HTTP client's errors as well as its own
        raise Refusal(
            f"{name[0]} is no file here, and could not be downloaded from Hugging Face "
            f"({type(error).__name__})."
        ) from None
    if not (others := _models(files)):
        raise Refusal(f"{repository} on Hugging Face has no model in a single GGUF file.")
    listed = ", ".join(others[:_LISTED])
    raise Refusal(f"Name one of the files of {repository}, as {repository}/FILE: {listed}.")


def _models(files: Iterable[str]) -> list[str]:
    return sorted(file for file in files if file.endswith(".gguf") and not _NOT_WHOLE.search(file))


def _chosen(name: re.Match[str], files: Iterable[str]) -> str | None:
    models = _models(files)
    if name["file"]:
        return name["file"] if name["file"] in models else None
    for kind in [name["kind"].lower()] if name["kind"] else _PREFERRED:
        for file in models:
            if re.search(rf"(?<![a-z\d]){kind}\.gguf$", file.lower()):
                return file
    return models[0] if len(models) == 1 and not name["kind"] else None
