"""Follows the latest card that the camera could not read, to tell when a player names it."""

from slapref.core.calls import Kind
from slapref.core.clock import DeviceTime
from slapref.core.observations import Change, Clear, Flip, Mend, Named, Observation, Undo
from slapref.referee.referee import Judged
from slapref.vision.messages import LearnView, Report


class UnreadCard:
    def __init__(self) -> None:
        self._flipped_at: DeviceTime | None = None
        self._depth = 1  # in the pile

    def follow(self, reports: list[Report], judged: Judged) -> None:
        for seen in (seen for report in reports for seen in report.observations):
            if isinstance(seen, Flip) and not seen.card:
                self._flipped_at, self._depth = seen.t, 1
            elif isinstance(seen, Flip):
                self._depth += 1
            elif isinstance(seen, Named | Clear):
                self._flipped_at = None
        # After an undo by the button, or a healing, the rules' pile may not be the camera's.
        if any(call.kind in (Kind.UNDO, Kind.HEAL) for call in judged.calls):
            self._flipped_at = None

    def named_by(self, correction: Observation) -> LearnView | None:
        """Return what the deck may learn from a player's correction."""
        if not isinstance(correction, Named | Mend | Undo):
            return None
        # After any of these, the rules' pile may no longer be the camera's.
        t, self._flipped_at = self._flipped_at, None
        match correction:
            case Named(card=str(card)) | Change(depth=self._depth, card=str(card)) if t is not None:
                return LearnView(t, card)
        return None
