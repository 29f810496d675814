"""Referees simulated frames and pad edges in one process, as `play --headless` does."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.clock import SECOND, DeviceTime
from slapref.devices.camera.frames import Frame
from slapref.devices.pads.edges import Edge
from slapref.devices.pads.filter import SlapFilter
from slapref.devices.pads.recording import RecordedPads
from slapref.host.match import TO_THE_CAMERA
from slapref.referee.pad_map import pad_map, usual_pads
from slapref.referee.referee import Judged, MatchState, Referee
from slapref.rules.game import Deal
from slapref.vision.messages import Expect
from slapref.vision.worker import VisionWorker

AFTERWARDS = 30 * SECOND  # of a still table, in which a silence may end the game


def referee_for(deal: Deal) -> Referee:
    """Return a referee that heals, as one with a camera does."""
    deal = replace(deal, settings=replace(deal.settings, heal=True))
    return Referee(MatchState.dealt(deal), pad_map(deal, usual_pads(deal)), None, False)


def refereed(
    referee: Referee, worker: VisionWorker, frames: Iterable[Frame], edges: list[Edge]
) -> Iterator[tuple[DeviceTime, Judged]]:
    """Yield the time after each frame, and what was judged."""
    pads = RecordedPads(edges, len(referee.state.rules.table.seats))
    hits, now, due = SlapFilter(pads.piezos).hits, DeviceTime(0), None
    for report in worker.reports(frames):
        now = DeviceTime(report.t + 1)
        referee.receive(seen.CAMERA, report.observations, report.complete)
        referee.receive(seen.PADS, hits(pads.read(now)), now)
        yield now, referee.advance(now)
        if due != (due := referee.state.rules.table.expects):
            worker.obey(Expect(referee.state.rules.now + TO_THE_CAMERA, due))
        if referee.final:
            break
    now = DeviceTime(now + AFTERWARDS)
    for source in (seen.CAMERA, seen.PADS):
        referee.receive(source, [], now)
    yield now, referee.close(now)
    worker.close()
