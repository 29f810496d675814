"""The routes of browsers that are pads. A pad's link can slap, and do nothing else."""

import asyncio
from contextlib import suppress
from random import getrandbits

from fastapi import APIRouter, Query, Request, Response, WebSocket, WebSocketDisconnect

from slapref.core.clock import MS, monotonic_ns
from slapref.core.log import logged
from slapref.core.observations import Pad
from slapref.devices.pads.browser import PadMessage
from slapref.devices.pads.wiring import MAX_PADS
from slapref.protocol.pads import PadReport, PadView, Zone
from slapref.protocol.views import View
from slapref.web.auth import is_our_socket, is_paired, qr_code
from slapref.web.pairing import pad_token
from slapref.web.rate import RateLimit
from slapref.web.shells import shell

PINGS_APART_S = 0.02
UNANSWERED = 50  # pings, after which a browser that sleeps is sent few more
MOST_REPORTS = 250  # a second
MOST_EACH = 12  # sockets for one link
REFUSED = 1008

anyone, paired = APIRouter(), APIRouter(prefix="/api")


@anyone.get("/pad")
def pad_page() -> Response:
    return shell("slapref pad", "pad", "pad")


@paired.get("/pad.svg")
def pad_code(request: Request, pad: int | None = Query(None, ge=0, lt=MAX_PADS)) -> Response:
    return qr_code(request, f"/pad#{pad_token(request.app.state.pairing.key, pad)}")


def pad_view(view: View, pads: list[Pad], taken: set[Pad]) -> PadView:
    """Show a phone its own pad, and a tablet those of the seats that no phone has `taken`."""
    assert view.paired
    match, set_up = view.match, view.paired.set_up
    zones = [
        Zone(pad=each.pad, name=each.name, cards=None, on_turn=False, called=False)
        for each in set_up.preferences.players
    ]
    if match:
        zones = [
            Zone(
                pad=each.pad, name=each.name, cards=each.cards if match.counts_cards else None,
                on_turn=seat == match.turn,
                called=seat in match.banner.seats and not match.banner.stale,
            )
            for seat, each in enumerate(match.players)
        ]  # fmt: skip
    if len(pads) > 1:
        zones = [zone for zone in zones if zone.pad not in taken]
    else:
        unseated = Zone(pad=pads[0], name="", cards=None, on_turn=False, called=False)
        zones = [next((zone for zone in zones if zone.pad == pads[0]), unseated)]
    headline = match.banner.headline if match and not match.banner.stale else ""
    return PadView(zones=zones, headline=headline, tie_ms=set_up.pads.widest_tie_ms)


class PadSocket:
    def __init__(self, browser: WebSocket, pads: list[Pad]) -> None:
        self.pads, self._browser, self._state = pads, browser, browser.app.state
        self._link, self._unanswered = getrandbits(64), 0

    async def ping(self) -> None:
        """Send a stream of time stamps, and the pad's view whenever that changes."""
        viewed = shown = None
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await self._browser.send_text(str(monotonic_ns() / MS))
                taken = {s.pads[0] for s in self._state.pad_sockets if len(s.pads) == 1}
                if self._state.view and viewed != (viewed := (self._state.view, taken)):
                    view = pad_view(self._state.view, self.pads, taken)
                    if shown != (shown := view):
                        await self._browser.send_text(view.model_dump_json())
                self._unanswered += 1
                await asyncio.sleep(PINGS_APART_S if self._unanswered < UNANSWERED else 0.5)

    async def listen(self) -> None:
        rate = RateLimit(MOST_REPORTS)
        while rate.allows():
            text, arrived = await self._browser.receive_text(), monotonic_ns()
            report, self._unanswered = PadReport.model_validate_json(text), 0
            if not {*report.pads, *(pad for _, pad in report.presses)} <= set(self.pads):
                return
            presses = [(round(ms * MS), pad) for ms, pad in report.presses]
            heard, now = round(report.heard * MS), round(report.now * MS)
            self._state.slap(PadMessage(self._link, arrived, heard, now, report.pads, presses))


@anyone.websocket("/pads")
async def pads_socket(browser: WebSocket, token: str = "") -> None:
    """Serve a pad's link or, with no token, the keys and controllers of a paired page."""
    state = browser.app.state
    if not token and is_paired(browser):
        token = pad_token(state.pairing.key, None)
    pads = state.pairing.pads_of(token) if is_our_socket(browser) else []
    await browser.accept()
    if not pads or sum(each.pads == pads for each in state.pad_sockets) >= MOST_EACH:
        return await browser.close(REFUSED)
    state.pad_sockets.append(socket := PadSocket(browser, pads))
    pinging = asyncio.create_task(socket.ping())
    try:
        with suppress(WebSocketDisconnect):
            with logged(KeyError, ValueError):
                await socket.listen()
            pinging.cancel()
            await browser.close(REFUSED)
    finally:
        pinging.cancel()
        state.pad_sockets.remove(socket)
