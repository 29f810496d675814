"""The host of a box that may join an event. Until it does, it is the family's host."""

from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.errors import BadInputError
from slapref.core.observations import Observation, Start
from slapref.devices.panel import Press
from slapref.host.host import Fields, Host
from slapref.host.outlets import Outlets
from slapref.host.preferences import Preferences
from slapref.host.rig import Rig
from slapref.host.set_up import Occasion
from slapref.link import ticket
from slapref.link.ticket import Ticket

if TYPE_CHECKING:
    from slapref.host.event import Event, Line

TICKET_LOOKS, LETTERS_APART = SECOND, 100 * MS


def post_for(joined: Ticket) -> "Line":
    from slapref.link.transport import TableLink  # a family's box need not load MQTT

    return TableLink(joined)


class EventHost(Host):
    line_for: Callable[[Ticket], "Line"] = staticmethod(post_for)

    def __init__(self, rig: Rig, outlets: Outlets, chosen: Preferences, occasion: Occasion) -> None:
        super().__init__(rig, outlets, chosen, occasion)
        self._event: Event | None = None
        self._ticket: Ticket | None = None
        self._looked_at = self._sent_at = -NEVER

    def open(self) -> None:
        self._look_for_a_ticket()
        super().open()

    def view(self, now: int) -> Fields:
        view, event = super().view(now), self._event
        if event and event.chosen and self._match:
            view["preferences"] = asdict(event.chosen)
        return view | {"event": event and event.view(now), "may_join": True}

    def close(self) -> None:
        if self._event:
            self._event.line.close()
        super().close()

    def _look_for_a_ticket(self) -> None:
        joined = ticket.stored()
        if joined == self._ticket or self._match:
            return
        if self._event:
            self._event.line.close()
        self._ticket, self._event = joined, None
        if joined:
            from slapref.host.event import Event

            line = self.line_for(joined)
            self._event = Event(joined.table, line, self._outlets)
            self._offer = None
            self._set_up.enter("home")
            if stored := self._event.cut_short():
                self._offer = stored
                self._obey({"do": "resume"})

    def _do(self, command: Fields) -> None:
        event, match, now = self._event, self._match, self._rig.now()
        match command:
            case {"do": "join", "code": str(code)} if not match and not (
                event and event.has_a_game
            ):
                ticket.store(ticket.from_code(code))
                self._look_for_a_ticket()
            case _ if not event:
                super()._do(command)
            case {"do": "leave"} if not match:
                if event.has_a_game:
                    event.allow(command, None, now, ["leave"])
                ticket.path().unlink(missing_ok=True)
                self._look_for_a_ticket()
            case {"do": "challenge"} if event.challenges:
                event.challenges.ask(now)
                if match and command.get("seat") in range(len(match.table.hands)):
                    event.challenges.claim(int(command["seat"]))
            case {"do": "rule", "upheld": bool()}:
                event.rule(command, now)
            case {"do": "correct", "words": [_, *_] as words} if match:
                said = [str(word) for word in words]
                correction = match.correction(said)
                event.allow(command, match, now, said)
                match.order(correction)
            case {"do": "confirm"} if match and match.table.over:
                event.allow(command, match, now, ["confirm"])
                self._go_home()
            case {"do": "go"} if match and match.started:
                event.allow(command, match, now, ["confirm" if match.table.over else "abandon"])
                self._go_home()
            case {"do": "deal" | "rematch"}:
                raise BadInputError("this table takes its games from the desk. Wait for the next.")
            case _:
                super()._do(command)
                if event and self._match and not match:
                    event.begin(self._match)

    def _go_home(self) -> None:
        self._leave()
        self._set_up.enter("home")

    def _leave(self) -> None:
        match = self._match
        super()._leave()
        if self._event and match:
            self._event.finish(match)

    def _for_the_match(self, heard: list[Observation], now: int) -> list[Observation]:
        """While an official is wanted, the pads cannot start play again."""
        challenges = self._event and self._event.challenges
        if not challenges or not self._match:
            return heard
        stopped = challenges.busy or self._match.held
        challenges.hear(heard, now)
        return self._match.but_for_slaps(heard) if stopped else heard

    def _attend(self, now: int, heard: list[Observation]) -> None:
        if now - self._looked_at >= TICKET_LOOKS and not self._match:
            self._looked_at = now
            self._look_for_a_ticket()
        super()._attend(now, heard)
        if not (event := self._event):
            return
        if match := self._match:
            if event.is_settled(match, now) or event.is_withdrawn(match):
                self._go_home()
        elif self._set_up.stage == "home" and (heard or now - self._sent_at >= LETTERS_APART):
            self._deal_when_ready(event, heard)
        if now - self._sent_at >= LETTERS_APART:
            self._sent_at = now
            event.exchange(
                self.address, super().view(now)["match"], [*self._set_up.troubles.values()]
            )

    def _deal_when_ready(self, event: "Event", heard: list[Observation]) -> None:
        if event.get_ready(self._set_up.chosen, self._rig.pads, heard):
            try:
                event.begin(self.deal(event.chosen))
            except BadInputError as error:
                event.check = None
                self._complain(str(error))

    def _pressed(self, press: Press | None) -> None:
        if not self._event:
            super()._pressed(press)
        elif press and self._match and not self._match.started:
            self._match.order(Start(0))
        elif press and self._match:
            self._obey({"do": "challenge"})
