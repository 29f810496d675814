"""The commands with which a table's page changes the set-up."""

from typing import Literal

from slapref.protocol.preferences import Model, Preferences


class SetPreferences(Model):
    do: Literal["set"]
    changes: Preferences  # only the fields that are given
    receipt: int = 0  # the view lists it once this is dealt with


class OpenDraft(Model):
    """Start to teach a deck afresh, or to mend a taught one. Any other draft is given up."""

    do: Literal["draft"]
    deck: str = ""


class EditGroup(Model):
    """One change to a group of the deck that is being taught or mended."""

    do: Literal["edit"]
    group: int
    kind: str | None = None
    count: int | None = None
    into: int | None = None  # another group
    split: int | None = None  # a card
    drop: bool = False


class KeepDeck(Model):
    do: Literal["keep"]
    name: str


OfSetUp = SetPreferences | OpenDraft | EditGroup | KeepDeck
