"""A whole game on one line: `ruled("1 flip egg | 2 flip egg | 2.4 slap B")`."""

import json
from dataclasses import dataclass

from slapref.notation.script import parse_script
from slapref.notation.transcript import Transcript
from slapref.rules.deal import replay


@dataclass
class Ruled:
    lines: list

    @property
    def calls(self):
        """Each as words: the call, who, and for a pile or a question the reason and the cards."""

        def brief(line):
            words = [line["call"], *line.get("players", [line.get("player")])]
            if line["call"] == "pile":
                words += [line["reason"], line["cards"]]
            if line["call"] == "ask":
                words = ["ask", line["reason"]]
            return " ".join(str(word) for word in words if word is not None)

        return [brief(line) for line in self.lines[:-1]]

    @property
    def state(self):
        state = self.lines[-1]
        return (*state["hands"].values(), state["pile"], state["turn"])


def printed(deal, calls, table):
    lines = []
    transcript = Transcript(table.deal, True, lambda line: lines.append(json.loads(line)))
    for call in calls:
        transcript.add(call)
    transcript.close(table)
    return lines


def ruled(play, hands="9 9 9", rules="", pile="", game="slamwich"):
    players = " ".join("ABCDEF"[: len(hands.split())])
    header = [
        f"game {game}",
        f"players {players}",
        f"hands {hands}",
        f"set {rules}",
        f"pile {pile}",
    ]
    script = parse_script(header + play.split("|"), "test")
    state, calls = replay(script.deal, script.observations)
    return Ruled(printed(script.deal, calls, state.table))
