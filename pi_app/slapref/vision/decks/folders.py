"""Finds the pictures from which to teach a deck: a sub-folder of them for each kind of card."""

from dataclasses import dataclass, field
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import located
from slapref.rules.decks import taught_kind
from slapref.vision.decks.catalog import MAX_PICTURES

PICTURE_TYPES = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".heic", ".heif", ".hif"),
    *(".png", ".webp", ".bmp", ".tif", ".tiff"),
}
LEFT_BY_SYSTEMS = ("._", ".ds_store", "__macosx", "thumbs.db", "desktop.ini")


@dataclass
class Found:
    pictures: list[tuple[str, Path]] = field(default_factory=list)  # each with its kind
    kinds: dict[str, str] = field(default_factory=dict)  # by sub-folder
    passed_over: dict[Path, str] = field(default_factory=dict)  # each with the reason

    def within(self, folder: Path) -> list[Path]:
        """List a folder, passing over what is hidden."""
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            raise BadInputError(f"{folder}: {error.strerror}. Check the folder's name.") from None
        paths = [path for path in paths if not path.name.casefold().startswith(LEFT_BY_SYSTEMS)]
        hidden = {path: "it is hidden." for path in paths if path.name.startswith(".")}
        self.passed_over |= hidden
        return [path for path in paths if path not in hidden]

    def add_kind(self, folder: Path) -> None:
        pictures = []
        for path in self.within(folder):
            if path.is_dir():
                inside = ", ".join(each.name for each in self.within(path)) or "nothing"
                self.passed_over[path] = f"it is a folder inside a kind's, and holds {inside}."
            elif path.suffix.casefold() in PICTURE_TYPES:
                pictures.append(path)
            else:
                self.passed_over[path] = "it is not named as a JPEG, HEIC, PNG, WebP, BMP or TIFF."
        with located(folder):
            if not pictures:
                others = ", ".join(path.name for path in self.passed_over if path.parent == folder)
                raise BadInputError(
                    f"it holds no picture{others and f', only {others}'}. "
                    "Add a JPEG, HEIC or PNG, or remove the folder."
                )
            self.kinds[folder.name] = kind = taught_kind(folder.name)
        self.pictures += [(kind, path) for path in pictures]


def pictures_in(folder: Path) -> Found:
    found = Found()
    for path in found.within(folder):
        if path.is_dir():
            found.add_kind(path)
        else:
            found.passed_over[path] = "it is in no sub-folder, so it has no kind."
    if not found.pictures:
        raise BadInputError(
            f"{folder} has no sub-folders. Make one for each kind of card, such as bacon or "
            "muncher-2, and put its picture inside."
        )
    if len(found.pictures) > MAX_PICTURES:
        raise BadInputError(f"{folder}: the limit is {MAX_PICTURES} pictures. Remove some.")
    return found
