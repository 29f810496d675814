"""What the desk's page is told of challenges, of games' records and of the broker."""

from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from slapref.protocol.messages import Challenge, Owed


class DisputeView(TypedDict):
    """A challenge that waits for a ruling, or for its correction."""

    table: int
    challenge: Challenge
    owed: Owed | None  # once the table has heard that it is upheld
    waiting: bool  # the table has not yet answered the last ruling or correction
    heard: bool


class RecordView(TypedDict):
    """An item of /api/records."""

    game: str
    verdict: Literal["waiting", "checking", "sound", "other-rules", "differs", "refused"]
    message: str
    kept: bool  # its file is at the desk


class BrokerView(TypedDict):
    """/api/broker."""

    state: Literal["stopped", "running", "elsewhere", "failed"]  # elsewhere: from a terminal
    tables: int
    notice: str
