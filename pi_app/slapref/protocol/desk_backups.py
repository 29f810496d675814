"""What the desk's page is told of its backups."""

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12


class Copy(TypedDict):
    file: str
    at: float
    holds: str  # the latest event in it, and how far that had come


class Offer(TypedDict):
    """What happened to a database that could not be used, until the arbiter has answered."""

    cause: str
    copy: Copy | None  # the last good one
    lacks: list[str]


class BackupsView(TypedDict):
    """/api/backups."""

    offer: Offer | None
    folder: str
    copies: int
    last_at: float | None
    trouble: str


class StoredEvent(TypedDict):
    """An item of /api/stored, which has events that never started too."""

    id: str
    at: float
    name: str
    state: str
