"""One match in real time: seats the pads, referees, stores, announces, and keeps its pictures."""

import json
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from slapref.core.calls import FILMED, Call, Kind
from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.errors import BadInputError, unknown
from slapref.core.observations import CAMERA, PADS, Flip, Observation, Play, Slap, Spit
from slapref.devices.pads.edges import Edge
from slapref.devices.sound.chimes import Chime
from slapref.host.gestures import Gestures
from slapref.host.in_step import clip_of
from slapref.host.outlets import Outlets
from slapref.notation import script, words
from slapref.notation.transcript import Transcript
from slapref.notation.verbs import parse_observation
from slapref.referee.opening import LiveOpening, Opening
from slapref.referee.pad_map import PadMap
from slapref.referee.referee import Referee
from slapref.rules.deal import Deal
from slapref.rules.games import SLAM
from slapref.rules.rulebook import State, Table
from slapref.rules.slam.table import Table as SlamTable
from slapref.storage import journal
from slapref.storage.journal import Journal, Record
from slapref.storage.snapshot import Bookmark
from slapref.vision.clips import Clip
from slapref.vision.worker import Report

CORRECTIONS = (
    "undo", "award", "card", "count", "give", "dismiss", "pause", "resume", "end",
    "change", "insert", "remove", "penalty", "forgive", "turn",
    "out", "allow", "top", "play", "stuck",
)  # fmt: skip
HEARD_OUT = 700 * MS  # a call this fresh is not cut off by a card that was on its way
SLAPPING, NAGGING = 1200 * MS, 10 * SECOND


@dataclass(frozen=True)
class Seating:
    deck: str
    pads: Sequence[int]
    spoken: Sequence[str]
    simulated: bool = False


class Match:
    def __init__(
        self, deal: Deal, seating: Seating, opening: Opening, outlets: Outlets,
        film: Callable[[Clip], None], origin: int, stored: Record | None = None,
    ) -> None:  # fmt: skip
        self.seating, self.gestures = seating, Gestures()
        self.pad_map = PadMap(deal, seating.pads)
        self.calls: deque[tuple[int, Call]] = deque(maxlen=6)
        self.strict = False  # at an event, where no pad makes a correction
        self.held = False  # by an official
        self.card_at = 0  # when the last one landed
        self.hint: tuple[int, str] | None = None
        self.journal = Journal(deal, outlets.warn, stored.path if stored else None)
        self._bookmark = Bookmark(self.journal.path, deal)
        self.referee = Referee(deal, opening, self._record, self._announce)
        self._outlets, self._film, self._origin = outlets, film, origin
        self._live = isinstance(opening, LiveOpening)
        self._transcript = Transcript(deal.players, outlets.as_json, outlets.write)
        self._now, self._touched_at, self._nagged_at = opening.since, -NEVER, -NEVER
        self._caught_up_at = 0
        self._flips: deque[int] = deque(maxlen=4)
        self._edges: deque[Edge] = deque(maxlen=5_000)
        outlets.panel.pads = seating.pads
        if stored:
            known, rest = self._bookmark.open(stored.bodies("seen"))
            since = script.parse_script([*stored.header, *rest], stored.path)
            self.referee.take_up(known, since.observations)
        else:
            self.journal.note("table", json.dumps(vars(seating)))

    @property
    def table(self) -> Table:
        return self.referee.state.table

    @property
    def started(self) -> bool:
        return self.referee.opening.started_at is not None

    @property
    def in_play(self) -> bool:
        return self.started and not self.table.over

    @property
    def seconds(self) -> float:
        return round(self.referee.state.now / SECOND, 3)

    def but_for_slaps(self, heard: list[Observation]) -> list[Observation]:
        """Those that came before the pause still count."""
        paused = self.table.paused or self.table.over
        return [seen for seen in heard if not (paused and isinstance(seen, Slap))]

    def hear(
        self, reports: list[Report], heard: list[Observation], complete: int, now: int
    ) -> None:
        self._now, started, counting = now, self.started, self.gestures.counting
        for report in reports:
            self.referee.hear(CAMERA, report.observations, report.complete)
        seen = [meant for each in self.pad_map.seated(heard) for meant in self._meant(each)]
        self.referee.hear(PADS, seen + self.gestures.finished(now, self.table), complete)
        self.referee.advance(now)
        self._bookmark.keep(self.referee.state)
        if now - self._caught_up_at > SECOND:
            self._caught_up_at = now
            self.journal.catch_up()
        if self.referee.done:
            self._transcript.close(self.table)
        if self.started and not started and self.table.turn is not None:
            self._tell("Play! {} leads.", self.table.turn)
        if self.gestures.counting and not counting:
            self._tell(
                "{}, slap your pad once for each card you hold.", self.gestures.counting.seat
            )
        if reports:
            self._mind_the_pile(reports[-1].touched_at)

    def keep(self, edges: Sequence[Edge]) -> None:
        """The camera may hold up the start, so edges wait until its time is known."""
        self._edges.extend(edges)
        if (started_at := self.referee.opening.started_at) is not None and self._edges:
            self.journal.note_edges([e for e in self._edges if e.t >= started_at], started_at)
            self._edges.clear()

    def order(self, observation: Observation) -> None:
        """From the page or the button."""
        self.referee.hear(PADS, [replace(observation, t=self._now)], 0)

    def correction(self, words: Sequence[str]) -> Observation:
        if words[0] not in CORRECTIONS:
            raise unknown("correction", words[0], CORRECTIONS)
        if not self.started:
            raise BadInputError("play has not started. The leader's pad starts it.")
        return parse_observation(["0", *words], self.table.deal)

    def close(self, for_good: bool) -> None:
        """Unless it is `for_good`, the next start offers to resume it."""
        self.referee.close(self._now)
        self._transcript.close(self.table)
        if for_good:
            self.journal.note("closed")
            self._bookmark.discard()
        self.journal.close()
        if not self.started:
            journal.delete(self.journal.path)

    def _meant(self, seen: Observation) -> list[Observation]:
        if isinstance(seen, Slap) and self._live and self.started:
            return self.gestures.meaning(seen, self.table, self.strict)
        return [seen]

    def _tell(self, form: str, seat: int) -> None:
        line = form.format(self.table.deal.players[seat])
        self._outlets.tell(line, form.format(self.seating.spoken[seat]))

    def _mind_the_pile(self, touched_at: int) -> None:
        """It is said whatever the pile shows, so it gives nothing away."""
        if isinstance(self.table, SlamTable):
            return
        fresh, self._touched_at = touched_at != self._touched_at, touched_at
        slapped = any(0 < touched_at - flipped < SLAPPING for flipped in self._flips)
        busy = self.table.offenders or self.table.paused or self.table.over or self.table.won
        if fresh and slapped and not busy and touched_at - self._nagged_at > NAGGING:
            self._nagged_at, self.hint = touched_at, (self._now, words.PADS_ONLY)
            self._outlets.say(words.PADS_ONLY, Chime.ASK)

    def _record(self, observations: list[Observation], calls: list[Call], state: State) -> None:
        self.journal.record(observations, calls, state)
        self._bookmark.follow(observations)
        started_at = self.referee.opening.started_at or 0
        for flip in (seen for seen in observations if isinstance(seen, Flip | Play | Spit)):
            self.card_at = flip.t
            self._flips.append(started_at + flip.t)
            if self._outlets.voice:
                self._outlets.voice.cut(self._origin + self._flips[-1] - HEARD_OUT)

    def _announce(self, call: Call) -> None:
        self._transcript.add(call)
        if call.reason == "layout-empty" and not self.table.deal.settings.choose:
            return  # to say so would start the race for them
        self._outlets.announce(call, self.seating.spoken, self._live and not self.strict)
        self.gestures.hear(call, self._now)
        if call.kind == Kind.MARGIN:
            self._add_margin(call)
        else:
            self.calls.append((self.calls[-1][0] + 1 if self.calls else 1, call))
        if call.kind in FILMED and (started_at := self.referee.opening.started_at) is not None:
            self._film(clip_of(call, self.journal.path, started_at))

    def _add_margin(self, margin: Call) -> None:
        for place, (number, call) in enumerate(list(self.calls)):
            if call.t == margin.t and call.patterns:
                self.calls[place] = (number, replace(call, margin=margin.margin))


def has_begun(record: Record) -> bool:
    verbs = (line.split()[1:2] for line in record.bodies("seen"))
    return any(verb in (["flip"], ["spit"]) for verb in verbs)


def unfinished(simulated: bool) -> Record | None:
    """The last match, if it was cut short."""
    try:
        record = journal.read_record(journal.find_match("last"))
        deal, table = script.parse_script(record.header, record.path).deal, record.table
        _, rest = Bookmark(record.path, deal).open(record.bodies("seen"))
        script.parse_script([*record.header, *rest], record.path)  # or it could not be resumed
        calls = [json.loads(body)["call"] for body in record.bodies("call")[-2:]]
        states = [json.loads(body) for body in record.bodies("state")[-1:]]
    except (BadInputError, ValueError):
        return None
    ended = states and states[-1]["turn"] is None
    if deal.game is SLAM:  # which has no turns
        ended = Kind.WINNER in calls
    over = record.bodies("closed") or ended
    return (
        record if has_begun(record) and not over and table.get("simulated") == simulated else None
    )
