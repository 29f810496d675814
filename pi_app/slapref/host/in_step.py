"""Referees recorded input as fast as it can go, with no process, thread or sleep."""

from collections.abc import Callable, Iterable
from pathlib import Path

from slapref.core.calls import Call
from slapref.core.clock import MS, SECOND
from slapref.core.observations import CAMERA, PADS
from slapref.devices.pads.edges import Edge, Pads
from slapref.devices.pads.filter import SlapFilter
from slapref.referee.pad_map import PadMap
from slapref.referee.referee import Referee
from slapref.storage.journal import clip_path
from slapref.vision.clips import Clip
from slapref.vision.worker import Report

LAST_SLAPS = SECOND  # after a recording's last frame


def clip_of(call: Call, match: Path, started_at: int = 0) -> Clip:
    """From before the card landed until just after the call."""
    t, lead_up = started_at + call.t, min(2 * SECOND, (call.after or 600 * MS) + 250 * MS)
    return Clip(clip_path(match, call.t / SECOND), t - lead_up, t + 300 * MS, started_at)


def referee_in_step(
    referee: Referee, reports: Iterable[Report], pads: Pads,
    keep: Callable[[list[Edge]], None] = lambda _: None,
) -> None:  # fmt: skip
    """The frames are the clock. `keep` is given the raw edges."""
    slaps, pad_map, now = SlapFilter(pads.piezos), PadMap(referee.state.table.deal), 0

    def hear_pads(until: int) -> None:
        news = pads.read(until)
        keep(news.edges)
        referee.hear(PADS, pad_map.seated(slaps.hear(news)), news.complete)

    try:
        for report in reports:
            now = report.t + 1
            referee.hear(CAMERA, report.observations, report.complete)
            hear_pads(now)
            referee.advance(now)
            if referee.done:
                return
        hear_pads(now + LAST_SLAPS)
    finally:
        referee.close(now)
