"""The one loop. It reads the devices, obeys the page and the button, and runs each match."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from slapref.core.clock import MS, NEVER, SECOND, DeviceTime
from slapref.core.errors import BadInputError
from slapref.core.observations import Hit, Observation, Pause, Start, Undo
from slapref.devices.panel import Press
from slapref.host import dealing, guide, sound, views
from slapref.host.devices import Devices
from slapref.host.match import Match
from slapref.host.outputs import Faults, Outputs
from slapref.host.practice import Practice
from slapref.host.recording import Recording
from slapref.host.run_mode import RunMode
from slapref.host.set_up import SetUp
from slapref.link import ticket
from slapref.notation import words
from slapref.notation.script import parse_correction
from slapref.protocol import commands as do
from slapref.protocol.commands import Bare
from slapref.protocol.preferences import Preferences
from slapref.protocol.set_up_commands import OfSetUp, SetPreferences
from slapref.protocol.views import PairedView, View
from slapref.referee.interpreter import Gesture
from slapref.referee.pad_map import pad_map
from slapref.referee.referee import UNTIMED
from slapref.rules.game import Deal
from slapref.storage.journal import Seating
from slapref.storage.resuming import Resumable, decline, unfinished

if TYPE_CHECKING:
    from slapref.host.event_table import EventTable

VIEWS_APART = 40 * MS
LAST_SLAPS = SECOND  # after a recording's last frame
TICKET_LOOKS = SECOND


class Host:
    def __init__(
        self, devices: Devices, outputs: Outputs, chosen: Preferences, mode: RunMode
    ) -> None:
        self.finished = self.shutting_down = False
        self.match: Match | None = None
        self._devices, self._outputs, self._mode = devices, outputs, mode
        self._set_up, self._faults = SetUp(devices, outputs, chosen, mode), Faults(outputs)
        self._offer = None if mode.recorded else unfinished(mode.simulated)
        self._event: EventTable | None = None
        self._practice: Practice | None = None
        self._how: tuple[object, guide.HowToPlay] | None = None  # and what it was made from
        self._error, self._looked_at = (0, ""), -NEVER
        self._cannot_join = ""  # why not, although there is a ticket
        self._receipts: deque[int] = deque(maxlen=50)  # for changes that a browser sent

    @property
    def address(self) -> str:
        return self._mode.box.address() if self._mode.box else self._mode.address

    @property
    def how(self) -> guide.HowToPlay:
        """How to play the match, or else what has been chosen."""
        if self.match:
            return self.match.how
        chosen = self._set_up.chosen
        made_from = (chosen, self._set_up.step)  # a deck may have been mended at the last step
        if not self._how or self._how[0] != made_from:
            self._how = (made_from, guide.for_choices(chosen))
        return self._how[1]

    def open(self) -> None:
        """Start at set-up, at an event, or with an offer to resume."""
        self._set_up.enter(self._set_up.step)
        self._look_for_a_ticket()
        if self._offer:
            self._outputs.tell("The last game was cut short. Slap a pad to go on with it.")

    def deal_or_offer(self) -> None:
        """Deal to the players who were named, unless a match of theirs was cut short."""
        names = self._offer and set(self._offer.state.rules.table.deal.players)
        if self._mode.rematches and names == {each.name for each in self._set_up.chosen.players}:
            self.open()
        else:
            self.deal()

    def run(
        self, messages: Callable[[], list[object]], show: Callable[[View], None] | None
    ) -> None:
        shown_at, shown_call = -NEVER, None
        while not self.finished:
            self._devices.wait()
            now = self.tick(messages())
            call = self.match and (self.match.number, self.match.referee.state.call_count)
            if show and (now - shown_at >= VIEWS_APART or call != shown_call):
                shown_at, shown_call = now, call
                show(self.view())

    def tick(self, messages: list[object]) -> DeviceTime:
        for message in messages:
            match message:
                case {"receipt": int(receipt)} if abs(receipt) < 2**63:  # even if it is refused
                    self._receipts.append(receipt)
            with self._refusals_shown():
                self._obey(do.parse_command(message))
        devices = self._devices
        reports, now = devices.reports(), devices.now()
        pads = devices.all_pads.read(now + LAST_SLAPS if devices.ended else now)
        hits = devices.filter.hits(pads)
        gestures = []
        if match := self.match:
            gestures = match.advance(now, reports, pads, hits + self._set_up.shouts(now, hits))
            self.finished = match.referee.final and not self._mode.rematches
        self._set_up.follow(reports, hits, pads.tie_windows)
        if self._practice:
            self._practice.follow(now, reports, hits)
        with self._refusals_shown():
            self._look_after_devices(now)
            for gesture in gestures:
                self._answer(gesture)
            if self._offer and any(isinstance(hit, Hit) for hit in hits):
                self._resume(self._offer)
            self._follow_event(now, hits)
        if devices.ended:
            self.finished = True
            devices.warn_if_no_edge_was_played()
        return now

    def view(self) -> View:
        now, offer, event = self._devices.now(), self._offer, self._event
        names = offer.state.rules.table.deal.players if offer else ()
        set_up = self._set_up.view(event.chosen if event and self.match else None)
        if self._cannot_join:
            troubles = {**set_up.troubles, "event": self._cannot_join}
            set_up = set_up.model_copy(update={"troubles": troubles})
        paired = PairedView(
            set_up=set_up,
            sound=sound.view(self._outputs),
            offer=list(zip(names, offer.stored.pads if offer else (), strict=True)),
            address=self.address, simulated=self._mode.simulated, recorded=self._mode.recorded,
            may_join=bool(self._mode.open_link), error=self._error, receipts=list(self._receipts),
        )  # fmt: skip
        match, coach = self.match, None
        if match and match.coach:
            start = None if match.started else match.how_to_start(match.deal.players)
            coach = match.coach.view(match.table, start)
        return View(
            stage="match" if self.match else "offer" if offer else self._set_up.step,
            match=views.match_view(self.match, now) if self.match else None,
            event=event.view(now) if event else None,
            guide=self.how.view,
            practice=self._practice.view() if self._practice else None,
            coach=coach,
            paired=paired,
        )

    def close(self) -> None:
        if self._event:
            self._event.link.close()
        if self.match:
            self.match.close(for_good=not self._mode.resumable)
        self._set_up.listen(False)

    @contextmanager
    def _refusals_shown(self) -> Iterator[None]:
        try:
            yield
        except BadInputError as error:
            self._error = (self._error[0] + 1, str(error))

    def _obey(self, command: do.Command) -> None:
        set_up, match, event, now = self._set_up, self.match, self._event, self._devices.now()
        match command:
            case do.Speak() | do.Say() | do.SetVolume() | do.ChooseSpeaker():
                sound.obey(command, self._outputs, set_up)
            case do.ReadAloud():
                self._outputs.hush()
                if command.lesson and (lesson := self.how.guide.lesson(command.lesson)):
                    self._outputs.say(lesson.aloud)
            case Bare(do="next") if self._practice:
                self._practice.next(now)
            case Bare(do="next") if match and match.coach:
                match.coach.introduce(match.how_to_start(match.seating.spoken))
            case do.Correct() if match:
                if not match.started:
                    raise BadInputError("play has not started. The leader's pad starts it.")
                said = [str(word) for word in command.words]
                correction = parse_correction(said, match.deal)
                if match.is_seating:
                    raise BadInputError("a player is still being seated. Try that again.")
                self._check_seat(match, match.deal.after(correction))
                if event:
                    event.authorise(command, said, now)
                else:
                    match.learn_from(correction)
                match.correct(correction)
            case Bare(do="start") if match:
                match.correct(Start(UNTIMED))
            case _ if self._mode.recorded:
                raise BadInputError("this is a recording. Only its calls can be corrected.")
            case do.DealCards() | Bare(do="rematch") if event:
                raise BadInputError("this table takes its games from the desk. Wait for the next.")
            case Bare(do="rematch") if match and not match.started:
                pass  # it was asked for twice
            case Bare(do="rematch") if match:
                if not match.deal.game.pile_each:  # where nobody has a place, the lead passes on
                    set_up.pass_the_lead(match.deal.players[0])
                self.deal()
            case do.DealCards() if not match:
                self.deal(coached=command.coached)
                set_up.remember({"set_up": True})
            case Bare(do="resume") if self._offer:
                self._resume(self._offer)
            case do.Go() | do.Confirm() if event and match and match.table.over:
                event.authorise(command, ["confirm"], now)
                self._go("home")
            case do.Go() if event and match and match.started:
                event.authorise(command, ["abandon"], now)
                self._go("home")
            case do.Unlock() if event:
                event.unlock(command, now)
            case do.Go():
                if event and command.stage != "home":
                    event.unlock(command, now)
                if self._offer:
                    decline(self._offer, self._outputs.warn)
                self._go(command.stage)
            case _ if isinstance(command, OfSetUp) and not match:
                if event:
                    event.unlock(command, now)
                set_up.obey(command)
            case SetPreferences(changes=wanted) if (
                match and match.table.over and not event and wanted.model_fields_set == {"players"}
            ):
                set_up.obey(command)  # such as a head start for the rematch
            case do.Join() if self._mode.open_link and not match and not (event and event.game):
                if event:
                    event.allow_leaving(command, now)
                ticket.store(ticket.from_code(command.code))
                self._look_for_a_ticket()
            case do.Leave() if event and not match:
                event.allow_leaving(command, now)
                ticket.discard()
                self._look_for_a_ticket()
            case do.ChallengeCall() | do.RuleOnChallenge() if event and match:
                event.obey(command, now)
            case _:
                raise BadInputError(do.OUT_OF_DATE)

    def _check_seat(self, match: Match, deal: Deal) -> None:
        """Refuse a newcomer for whom there is no place."""
        if deal is match.deal:
            return
        if self._event:
            raise BadInputError("the desk seats the players of an event. Ask there.")
        if not self._devices.all_pads.has(
            max(pad_map(deal, match.seating.pads).keys() - match.pads)
        ):
            raise BadInputError("no pad is free. Join under the name of a player who has left.")

    def _answer(self, gesture: Gesture) -> None:
        match = self.match
        if match and gesture.asks == "count":
            match.tell("{}, slap your pad once for each card you hold.", gesture.seat)
        elif self._event and self._event.challenges and gesture.asks == "challenge":
            self._event.challenges.slapped(gesture)
        elif match and match.table.over and match.referee.interpreter.pads_correct:
            self._obey(Bare(do="rematch"))

    def deal(self, chosen: Preferences | None = None, coached: bool = False) -> None:
        chosen, pads, mode = chosen or self._set_up.chosen, self._devices.pads, self._mode
        deck = dealing.deck_of(chosen)
        deal = dealing.dealt(chosen, pads.tie_ms, deck)
        spoken = [player.say_as or player.name for player in chosen.players]
        firsts = [player.pad for player in chosen.players]
        coached = coached and deal.game.counts_cards
        seating = Seating(
            deck, firsts, spoken, mode.simulated, mode.stepped, mode.recorded, coached
        )
        match = self._begin(deal, seating)
        if mode.recordings and deal.game.counts_cards:
            match.recording = Recording(mode.recordings / str(match.number), deal, chosen, deck)
        if pads.calibration:
            match.journal.note("pads", pads.calibration.json())
        if match.coach:
            match.coach.introduce(match.how_to_start(spoken))
        elif not mode.recorded:
            printed, said = (words.how_to_start(deal, names) for names in (deal.players, spoken))
            self._outputs.tell(printed.sentence, said.sentence)

    def _resume(self, offer: Resumable) -> None:
        table = offer.state.rules.table
        dealing.cards_in(offer.seating.deck, table.deal.game, table.deal.settings)  # if it has gone
        self._begin(table.deal, offer.seating, offer)
        who = "Then" if table.on_turn is None else "Whoever is next,"
        self._outputs.tell(f"Count your cards. {who} slap your pad to play on.")

    def _begin(self, deal: Deal, seating: Seating, resumed: Resumable | None = None) -> Match:
        devices, set_up, live = self._devices, self._set_up, not self._mode.recorded
        if not all(map(devices.all_pads.has, pad_map(deal, seating.pads))):
            raise BadInputError("a player's pad is not connected. Take your seats again.")
        set_up.listen(deal.settings.shout)
        self._leave()
        set_up.watch_match(deal, seating.deck)
        pads_correct = live and not self._event
        self.match = match = Match(
            deal, seating, devices, self._outputs, live, pads_correct, resumed
        )
        if set_up.top and not match.started:
            match.correct(set_up.top)  # the camera saw it before the deal
        if not deal.game.counts_cards:  # there is nothing to deal
            match.correct(Start(UNTIMED))
        if self._event:
            self._event.begin(match)
        return match

    def _go(self, step: do.Step) -> None:
        self._set_up.enter(step)
        self._leave()
        if step == "practice":
            players, now = self._set_up.chosen.players, self._devices.now()
            self._practice = Practice(self.how, players, self._outputs, now)

    def _leave(self) -> None:
        match, self.match, self._offer = self.match, None, None
        if self._practice or (match and match.coach):
            self._outputs.hush()
        self._practice = None
        if match:
            match.close(for_good=True)
            if self._event:
                self._event.finish(match)

    def _look_after_devices(self, now: DeviceTime) -> None:
        match, panel, box = self.match, self._outputs.panel, self._mode.box
        if not match:
            self._devices.look_for_pads()
        playing = bool(match and match.phase == "play")
        if "camera" in self._faults.announce(self._set_up.troubles) and match and playing:
            # On its return too, since the card that lies there would be taken for a flip.
            match.correct(Pause(UNTIMED))
        if box:
            box.beat(playing=playing)
        panel.show(now, match.table.on_turn if match else None)
        if press := panel.pressed(now):
            self._pressed(press)

    def _pressed(self, press: Press) -> None:
        match, short = self.match, press == Press.SHORT
        if press == Press.VERY_LONG:
            self.finished = self.shutting_down = True
        elif not match and short and self._mode.box:
            self._outputs.say(self._mode.box.directions())
        elif not match:
            if not self._event and (self._offer or self._set_up.step == "home"):
                self._obey(Bare(do="resume") if self._offer and short else do.DealCards(do="deal"))
        elif not match.started and (short or self._event):
            match.correct(Start(UNTIMED))
        elif self._event:
            self._obey(do.ChallengeCall(do="challenge"))
        elif short and not match.table.over:
            match.correct(Undo(UNTIMED))
        else:
            self._obey(Bare(do="rematch"))

    def _look_for_a_ticket(self) -> None:
        """Join the event that the stored ticket is for, or leave one whose ticket has gone."""
        was, self._cannot_join = self._cannot_join, ""
        try:
            self._join(ticket.stored(self._outputs.warn) if self._mode.open_link else None)
        except BadInputError as error:
            self._cannot_join = str(error)
            if self._cannot_join != was:
                self._outputs.warn(self._cannot_join)

    def _join(self, joined: ticket.Ticket | None) -> None:
        event = self._event
        if joined == (event and event.ticket):
            return
        if event:
            event.link.close()
        self._event = None
        if joined and self._mode.open_link:
            from slapref.host.event_table import EventTable  # a family's box need not load it

            self._event = EventTable(joined, self._mode.open_link, self._outputs)
            self._go("home")
            if cut_short := self._event.cut_short():
                with self._refusals_shown():
                    self._resume(cut_short)

    def _follow_event(self, now: DeviceTime, hits: list[Observation[DeviceTime]]) -> None:
        if not self.match and now - self._looked_at >= TICKET_LOOKS:
            self._looked_at = now
            self._look_for_a_ticket()
        if not (event := self._event):
            return
        set_up = self._set_up
        event.exchange(now, self.address, self.match, [*set_up.troubles.values()])
        if self.match:
            if event.is_finished(self.match, now):
                self._go("home")
        elif set_up.step == "home" and event.is_ready(set_up.chosen, self._devices.pads, hits):
            if cut_short := event.cut_short():
                self._resume(cut_short)
            else:
                self.deal(event.chosen)
