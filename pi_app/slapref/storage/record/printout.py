"""Fills in report.html: a match's report, with its pictures inside it and no script."""

import base64
from collections.abc import Iterator
from pathlib import Path

from slapref.core import observations as seen
from slapref.core.clock import MS, SECOND
from slapref.notation.script import line_for, parse_script
from slapref.notation.words import CallFields
from slapref.rules.settings import Settings, house_rules
from slapref.storage.history import calls_of, slaps_near, standing
from slapref.storage.journal import StoredMatch
from slapref.storage.record.contents import Fields, body_of, clip_at

CLOSE_MS, MOST_PICTURED = 50, 40
KNOWN = (
    "seen", "call", "state", "edges", "table", "pads", "versions", "closed", "lesson", "lost",
    "event", "pad-check", "correction", "challenge", "ruling",
)  # fmt: skip
CORRECTING = seen.Correction | seen.Undo | seen.Award | seen.Overrule | seen.Mend

Row = tuple[object, ...]


def page(stored: StoredMatch, digest: str) -> str:
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        finalize=lambda value: "" if value is None else value,
    )
    templates.globals.update(clock=clock, CLOSE_MS=CLOSE_MS, MOST_PICTURED=MOST_PICTURED)
    report = Printout(stored)
    html = templates.get_template("report.html").render(
        report=report,
        stored=stored,
        deal=report.deal,
        digest=digest,
        rules=house_rules(report.deal.settings),
        usual_rules=house_rules(Settings()),
    )
    return html.encode(errors="replace").decode()


def clock(seconds: object) -> str:
    if not isinstance(seconds, int | float):
        return ""
    minutes, ms = divmod(round(max(0, seconds) * 1000), 60_000)
    return f"{minutes}:{ms / 1000:06.3f}"


def in_ms(ms: float | None) -> str:
    return "" if ms is None else f"{ms:.1f}\u00a0ms"


def plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {plain(each)}" for name, each in value.items())
    if isinstance(value, list):
        return ("; " if value and isinstance(value[0], dict) else ", ").join(map(plain, value))
    return str(value)


class Printout:
    """The words and rows that the template shows of a stored match."""

    def __init__(self, stored: StoredMatch) -> None:
        self.stored, self.calls = stored, calls_of(stored)
        self.script = parse_script(stored.lines, stored.path)
        self.deal = self.script.with_newcomers
        self.disputed = [call for c in self.all("challenge") if (call := self.challenged(c))]

    def all(self, kind: str) -> list[Fields]:
        return [body for body in map(body_of, self.stored.bodies(kind)) if isinstance(body, dict)]

    def last(self, kind: str) -> Fields:
        return next(reversed(self.all(kind)), {})

    def challenged(self, challenge: Fields) -> CallFields | None:
        """Return the last call before a challenge that has the words that it quotes."""
        said, t = challenge.get("call"), challenge.get("t", 0) + 0.001  # its time is rounded
        return next((c for c in self.calls[::-1] if c.get("said") == said and c["t"] <= t), None)

    def event(self) -> str:
        event = self.last("event")
        labels = {"event": "", "title": "", "table": "table ", "match": "match ", "game": "game "}
        return " · ".join(f"{labels[n]}{event[n]}" for n in labels if event.get(n) is not None)

    def result(self) -> str:
        state = self.last("state")
        winners = [call for call in standing(self.calls) if call["call"] == "winner"]
        if state.get("winner"):
            return f"{state['winner']} won."
        # In a game without turns, a draw stands until a call that could take it back.
        since = self.calls[self.calls.index(winners[-1]) :] if winners else []
        undone = state.get("turn") or any(call["call"] in ("undo", "round") for call in since)
        return "A draw." if winners and not undone else "Unfinished."

    def players(self) -> Iterator[Row]:
        hands, pads = self.last("state").get("hands", {}), self.stored.table.get("pads")
        pads = pads and self.stored.pads
        for seat, name in zip(self.deal.seats, self.deal.players, strict=True):
            own = [call["call"] for call in standing(self.calls) if call.get("player") == name]
            yield (
                name,
                pads[seat] + 1 if pads else None,
                in_ms(self.deal.head_start(seat) / MS or None),
                self.deal.hands[seat],
                hands.get(name, self.deal.hands[seat]),
                own.count("pile"),
                own.count("slip-slap") + own.count("illegal"),
            )

    def challenges(self) -> Iterator[Row]:
        rulings = {str(ruling.get("challenge")): ruling for ruling in self.all("ruling")}
        for each in self.all("challenge"):
            ruling, call = rulings.get(str(each.get("id")), {}), self.challenged(each)
            outcome = ("Upheld" if ruling.get("upheld") else "Failed") if ruling else "No ruling"
            about = f"{clock(call['t'])} {call.get('said', '')}" if call else each.get("call")
            who = clock(each.get("t")), each.get("player")
            yield *who, about and plain(about), outcome, ruling.get("by"), ruling.get("reason")

    def corrections(self) -> list[Row]:
        """Return the signed corrections, those that nobody signed, and the referee's own."""
        signed = self.all("correction")
        rows = [
            (c.get("t") or 0, " ".join(map(str, c.get("words", ()))), c.get("by"), c.get("reason"))
            for c in signed
        ]
        for each in self.script.observations:
            if isinstance(each, CORRECTING) and not isinstance(each, seen.Pause | seen.Resume):
                t, words = each.t / SECOND, line_for(each, self.deal).split(" ", 1)[1]
                same = (c for c in signed if c.get("words", [])[:1] == words.split()[:1])
                if own := next((c for c in same if abs((c.get("t") or 0) - t) < 1), None):
                    signed.remove(own)
                else:
                    rows.append((t, words, "the table", "None given."))
        healings = (call for call in self.calls if call["call"] == "heal")
        rows += [(c["t"], c.get("reason", ""), "the referee", self.said(c)) for c in healings]
        return [(clock(t), *rest) for t, *rest in sorted(rows, key=lambda row: row[0])]

    def close_calls(self) -> list[CallFields]:
        """Return the calls that were challenged, and then the close ones, closest first."""

        def closeness(call: CallFields) -> float:
            margin = 0 if call["call"] == "tie" else call.get("margin_ms")
            return -1 if call in self.disputed else CLOSE_MS + 1 if margin is None else abs(margin)

        return sorted((call for call in self.calls if closeness(call) <= CLOSE_MS), key=closeness)

    def slaps(self, call: CallFields) -> list[str]:
        near = slaps_near(self.script, call)
        return [f"{self.deal.players[slap.seat]} {slap.ms:+.2f} ms" for slap in near]

    def pictures(self, call: CallFields) -> Iterator[tuple[str, str]]:
        """Yield a caption and a JPEG in base 64: as the card landed, at the call, and after."""
        frames, t = clip_at(self.stored.path, call["t"]), call["t"] * 1000
        moments = (t - call.get("after_ms", 300), t, t + 200) if frames else ()
        for ms in sorted({min(frames, key=lambda ms: abs(ms - moment)) for moment in moments}):
            yield f"{ms - t:+.0f} ms from the call", base64.b64encode(frames[ms]).decode()

    def said(self, call: CallFields) -> str:
        return call.get("said", call["call"]) + (" (Overruled.)" if call.get("overruled") else "")

    def every_call(self) -> Iterator[Row]:
        for call in self.calls:
            shown = " ".join(card or "?" for card in call.get("shown", ()))
            times = in_ms(call.get("after_ms")), in_ms(call.get("margin_ms"))
            yield clock(call["t"]), self.said(call), shown, *times

    def calibration(self) -> list[Row]:
        columns = ("player", "pad", "bias_ms", "spread_ms", "ringing_ms", "crosstalk", "thumps")
        return [tuple(map(seat.get, columns)) for seat in self.last("pads").get("seats", ())]

    def versions(self) -> list[Row]:
        rows: list[Row] = []
        for used in self.all("versions") or [{"release": self.stored.release}]:
            rows += [(name.capitalize(), str(used[name])) for name in used if name != "models"]
            rows += [(f"Model: {name}", str(sha)) for name, sha in used.get("models", {}).items()]
        return list(dict.fromkeys(rows))

    def others(self) -> list[Row]:
        return [(k, plain(body_of(text))) for k, text in self.stored.entries if k not in KNOWN]
