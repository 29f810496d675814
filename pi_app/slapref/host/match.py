"""One match, live or recorded: it feeds the referee, then stores, speaks and films its calls."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from slapref.core.calls import FILMED, Call, Kind
from slapref.core.clock import MS, NEVER, SECOND, DeviceTime
from slapref.core.errors import BadInputError
from slapref.core.log import log
from slapref.core.observations import CAMERA, PADS, Due, Observation, Seat
from slapref.devices.pads.edges import Edge, PadNews
from slapref.devices.sound.chimes import Chime
from slapref.host import guide
from slapref.host.coach import Coach
from slapref.host.devices import Devices
from slapref.host.outputs import Outputs
from slapref.host.recording import Recording
from slapref.host.unread_card import UnreadCard
from slapref.notation import words
from slapref.notation.transcript import Transcript
from slapref.referee.interpreter import Gesture
from slapref.referee.pad_map import PadMap, pad_map, with_newcomers
from slapref.referee.referee import UNTIMED, Judged, MatchState, Referee
from slapref.rules.game import Deal
from slapref.rules.state import Table
from slapref.rules.vocabulary import Phrase
from slapref.storage import journal
from slapref.storage.journal import Journal, Seating
from slapref.storage.resuming import Resumable, Snapshot
from slapref.vision.decks.catalog import taught_decks
from slapref.vision.messages import Clip, Expect, Racing, RecordCommand, Report

CHIMES = {
    Kind.PILE: Chime.GOOD,
    Kind.FIRST: Chime.GOOD,
    Kind.WINNER: Chime.GOOD,
    Kind.SLIP_SLAP: Chime.BAD,
    Kind.ASK: Chime.ASK,
    Kind.TIE: Chime.ASK,
    Kind.SLAP_OFF: Chime.GO,
    Kind.ILLEGAL: Chime.BAD,
    Kind.MUST_PLAY: Chime.ASK,
}
HEARD_OUT = 700 * MS  # a call this fresh is not cut off by a card that was on its way
SLAPPING = 1200 * MS  # after a flip, in which a hand on the pile is taken for a slap
TO_THE_CAMERA = 200 * MS  # so that it acts on news at one time, live or headless
HINTS_APART = 10 * SECOND
PROMPT_AFTER = 8 * SECOND  # whatever the pile shows, lest it hint


class Match:
    def __init__(
        self, deal: Deal, seating: Seating, devices: Devices, outputs: Outputs,
        live: bool, pads_correct: bool, resumed: Resumable | None = None,
    ) -> None:  # fmt: skip
        self._dealt_to, self._joining = seating, deal
        self.recording: Recording | None = None
        self._unread = UnreadCard()
        self.hinted_at = -NEVER  # when it last said "Pads only"
        self.journal = Journal(deal, seating, outputs.warn, resumed.stored if resumed else None)
        self._snapshot = resumed.snapshot if resumed else Snapshot(self.journal.path, deal)
        pads = pad_map(deal, seating.pads)
        self._now, state = devices.now(), resumed.state if resumed else MatchState.dealt(deal)
        self.referee = Referee(state, pads, self._now if live else None, pads_correct)
        self._devices, self._outputs = devices, outputs
        self._transcript = Transcript(deal, outputs.as_json, outputs.write)
        self._flips: deque[int] = deque(maxlen=4)  # in device time
        self._edges: deque[Edge] = deque(maxlen=5_000)
        self._touched_at = -NEVER
        self._due: Due | None = None
        self._racing = False
        self._stirred_at, self._prompted = self._now, False
        self.how = guide.for_deal(deal, seating.deck)
        self.coach: Coach | None = None
        if seating.coached:
            told = resumed.stored.bodies("lesson") if resumed else []
            self.coach = Coach(self.how.guide, outputs, told, partial(self.journal.note, "lesson"))
        outputs.panel.pads = self.seating.pads
        log.info(
            "match %d of %s is %s", self.number, deal.game.name, "resumed" if resumed else "dealt"
        )

    @property
    def number(self) -> int:
        return int(self.journal.path.stem)

    @property
    def deal(self) -> Deal:
        return self.table.deal

    @property
    def pads(self) -> PadMap:
        return self.referee.pads

    @property
    def seating(self) -> Seating:
        """The seating, with any who have joined since the deal."""
        first, names = self._dealt_to, self.deal.players
        spoken = [*first.spoken, *names[len(first.spoken) :]]
        return replace(first, pads=with_newcomers(self.deal, first.pads), spoken=spoken)

    @property
    def is_seating(self) -> bool:
        """Whether a newcomer's line waits to be judged, so that their seat is not yet known."""
        return len(self._joining.players) > len(self.deal.players)

    @property
    def table(self) -> Table:
        return self.referee.state.rules.table

    @property
    def started(self) -> bool:
        return self.referee.started_at is not None

    @property
    def phase(self) -> Literal["deal", "play", "over"]:
        return "over" if self.table.over else "play" if self.started else "deal"

    @property
    def seconds_left(self) -> int | None:
        left = self.table.ends_at - (self.table.stopped_since or self.time)
        return max(0, left) // SECOND if self.deal.settings.limit else None

    @property
    def time(self) -> int:
        """The match time up to which it has been judged."""
        return self.referee.state.rules.now

    @property
    def prompt(self) -> Phrase | None:
        """What to say to a player who has not flipped for a while."""
        table = self.table
        waits = self.started and not (table.paused or table.question or table.blind)
        waits &= not (self.coach and self.coach.shows_a_lesson)
        if not waits or table.on_turn is None or self._now - self._stirred_at < PROMPT_AFTER:
            return None
        phrase = words.phrase_for(self.deal.game, "prompt")
        return replace(
            phrase, sentence=phrase.sentence.format(who=self.deal.players[table.on_turn])
        )

    def how_to_start(self, names: Sequence[str]) -> str:
        return words.phrase_for(self.deal.game, "start").sentence.format(who=names[0])

    def advance(
        self, now: DeviceTime, reports: list[Report], pads: PadNews,
        hits: list[Observation[DeviceTime]],
    ) -> list[Gesture]:  # fmt: skip
        """Referee the devices' news, and return the slaps that are for the host."""
        self._now, started = now, self.started
        for report in reports:
            self.referee.receive(CAMERA, report.observations, report.complete)
        self.referee.use_windows(pads.tie_windows)
        self.referee.receive(PADS, hits, pads.complete)
        judged = self.referee.advance(now)
        self._unread.follow(reports, judged)
        self._publish(judged)
        self._expect(self.table.expects)
        self._tell_of_race(self.table.is_racing)
        self._store_edges(pads.edges)
        self.journal.retry(now)
        self._follow_recording(over=self.referee.done)
        if judged.observations or not started:
            self._stirred_at, self._prompted = now, False
        self._prompt()
        if self.coach and self.started:
            self._follow_coach(self.coach, judged.calls)
        if self.started and not started and self.table.on_turn is not None:
            self.tell("Play! {} leads.", self.table.on_turn)
        if reports:
            self._warn_of_hands(reports[-1].touched_at)
        return judged.gestures

    def correct(self, correction: Observation[int]) -> None:
        self._joining = self._joining.after(correction.at(UNTIMED))
        self.referee.correct(correction, self._now)

    def learn_from(self, correction: Observation) -> None:
        """Have a taught deck learn its view of an unread card, if the correction names one."""
        if (view := self._unread.named_by(correction)) and self.seating.deck in taught_decks():
            self._devices.send(view)

    def tell(self, form: str, seat: Seat) -> None:
        line, spoken = (form.format(n[seat]) for n in (self.deal.players, self.seating.spoken))
        self._outputs.tell(line, spoken)

    def close(self, for_good: bool) -> None:
        """Stop. Unless it is `for_good`, the next start offers to resume it."""
        self._publish(self.referee.close(self._now))
        self._expect(None)
        self._tell_of_race(False)
        self._transcript.close(self.table)
        if for_good:
            self.journal.note("closed")
            self._snapshot.discard()
        self.journal.close()
        self._follow_recording(over=True)
        if not self.started:
            journal.delete(self.journal.path)

    def _prompt(self) -> None:
        if not self._prompted and self.prompt and (turn := self.table.on_turn) is not None:
            self._prompted, phrase = True, words.phrase_for(self.deal.game, "prompt")
            self._outputs.say(phrase.sentence.format(who=self.seating.spoken[turn]))

    def _follow_coach(self, coach: Coach, calls: list[Call]) -> None:
        state, idle = self.referee.state, self._now - self._stirred_at
        for correction in coach.follow(self._now, state, calls, idle, self.seating.spoken):
            self.correct(correction)
        self.referee.interpreter.held = coach.has_stopped_play

    def _publish(self, judged: Judged) -> None:
        """Store what was judged, and only then announce it."""
        if not judged.observations:
            return
        state, started_at = self.referee.state, self.referee.started_at
        lines = self.journal.record(judged.observations, judged.calls, self.table)
        if (
            state.card_at is not None
            and (landed := (started_at or 0) + state.card_at) not in self._flips
        ):
            self._flips.append(landed)
            if self._outputs.voice and not (self.coach and self.coach.is_speaking):
                self._outputs.voice.cut(self._devices.origin + landed - HEARD_OUT)
        if self._transcript.deal.players != self.deal.players:
            self._transcript.deal, self._outputs.panel.pads = self.deal, self.seating.pads
        for call in judged.calls:
            self._announce(call)
            if call.kind in FILMED and started_at is not None:
                self._film(call, started_at)
        self._snapshot.follow(lines, state)
        if self.referee.done:
            self._transcript.close(self.table)

    def _announce(self, call: Call) -> None:
        self._transcript.add(call)
        if call.kind in (Kind.TIMEOUT, Kind.PAD):
            log.warning("%s at %.3f s: %s", call.kind, call.t / SECOND, call.reason)
        if words.is_spoken(call, self.deal) and not (self.coach and self.coach.speaks_for(call)):
            self._outputs.panel.announce(call)
            if voice := self._outputs.voice:
                by_pad = self.referee.interpreter.pads_correct
                line = words.spoken(call, self.deal.game, self.seating.spoken, by_pad)
                voice.say(line, CHIMES.get(call.kind))

    def _expect(self, due: Due | None) -> None:
        if due != self._due:
            self._due = due
            t = (self.referee.started_at or 0) + self.time + TO_THE_CAMERA
            self._devices.send(Expect(t, due))

    def _tell_of_race(self, racing: bool) -> None:
        if racing != self._racing:
            self._racing = racing
            self._devices.send(Racing(racing))

    def _film(self, call: Call, started_at: DeviceTime) -> None:
        """Keep the frames from before the card landed until just after the call."""
        t, lead_up = started_at + call.t, min(2 * SECOND, (call.after or 600 * MS) + 250 * MS)
        path = journal.clip_path(self.journal.path, call.t / SECOND)
        self._devices.send(Clip(path, t - lead_up, t + 300 * MS, started_at))

    def _follow_recording(self, over: bool) -> None:
        recording, started_at = self.recording, self.referee.started_at
        try:
            if recording and not recording.started and started_at is not None:
                self._devices.send(recording.start(started_at))
            elif recording and recording.started and over:
                self.recording = None
                self._devices.send(RecordCommand(None))
                recording.finish(journal.read_match(self.journal.path), [*self.pads])
                self._outputs.warn(f"The game is recorded in {recording.folder}.")
        except BadInputError as error:
            self._outputs.warn(f"The game is not being recorded: {error}")

    def _store_edges(self, edges: Sequence[Edge]) -> None:
        self._edges.extend(edges)  # the camera may hold up the start, until when they must wait
        if (started_at := self.referee.started_at) is not None and self._edges:
            self.journal.note_edges([e for e in self._edges if e.t >= started_at], started_at)
            self._edges.clear()

    def _warn_of_hands(self, touched_at: int) -> None:
        """Say "Pads only" to a hand on the pile, whatever that shows, lest it hint."""
        fresh, self._touched_at = touched_at != self._touched_at, touched_at
        slapped = any(0 < touched_at - flipped < SLAPPING for flipped in self._flips)
        excused = self.table.paused or self.table.over or self.table.expects_hands
        if fresh and slapped and not excused and self._now - self.hinted_at > HINTS_APART:
            self.hinted_at = self._now
            self._outputs.say(words.PADS_ONLY.sentence, Chime.ASK)
