"""The host on a virtual clock, with a table that the test plays on."""

from types import SimpleNamespace
from unittest.mock import Mock

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import Clear, Flip, Slap
from slapref.devices.pads.devices import SeatedPads
from slapref.devices.pads.edges import Edge
from slapref.devices.pads.page_keys import PageKeys
from slapref.devices.panel import Panel
from slapref.host.host import Host
from slapref.host.outlets import Outlets
from slapref.host.preferences import Player, Preferences
from slapref.host.set_up import Occasion
from slapref.vision.worker import Report

PLAYERS = (Player("Ana", 2), Player("Ben", 0, "Benn"), Player("Cy", 1))


class Evening:
    def __init__(self, scratch, start=0, host=Host, **choices):
        self.now, self._touched_at, self._camera, self._pads = start, -NEVER, [], []
        self.voice = Mock(is_heard=False, trouble="")
        self.rig = rig = SimpleNamespace(
            origin=0,
            ended=False,
            troubles={},
            edges=(),
            pads=SeatedPads(PageKeys(None), ()),
            now=lambda: self.now,
            send=Mock(),
            look_for_pads=Mock(),
            aim=Mock(return_value=False),
            reports=self._reports,
            slaps=self._slaps,
        )
        chosen = Preferences(**{"players": PLAYERS, "deck": "lunch", "set_up": True} | choices)
        outlets = Outlets(Mock(), Mock(), True, self.voice, Panel())
        self.host = host(rig, outlets, chosen, Occasion(scratch))

    def _reports(self):
        seen, self._camera = self._camera, []
        return [Report(self.now, seen, self.now, self._touched_at)]

    def _slaps(self, now):
        seen, self._pads = self._pads, []
        self.rig.edges = [Edge(slap.t, slap.player) for slap in seen]
        return seen, now

    @property
    def view(self):
        return self.host.view(self.now)

    @property
    def hands(self):
        return [player["cards"] for player in self.view["match"]["players"]]

    @property
    def said(self):
        return [call.args[0] for call in self.voice.say.call_args_list]

    def wait(self, seconds):
        for _ in range(round(seconds * SECOND / (20 * MS))):
            self.now += 20 * MS
            self.host.tick([])
        return self

    def do(self, what, **fields):
        self.host.tick([{"do": what, **fields}])
        return self.wait(0.1)

    def flip(self, *cards, then=1):
        for card in cards:
            self._camera.append(Flip(self.now, card))
            self.wait(then)
        return self

    def lay(self, card, pile, seat=None, then=0.5):
        self._camera.append(Flip(self.now, card, seat, pile))
        return self.wait(then)

    def hit(self, pad, then=0.4):
        self._pads.append(Slap(self.now, pad))
        return self.wait(then)

    def clear(self):
        self._camera.append(Clear(self.now))
        return self.wait(1)

    def touch(self):
        self._touched_at = self.now
        return self.wait(0.2)

    def slap(self, name, times=1):
        for _ in range(times):
            self.hit(next(player.pad for player in PLAYERS if player.name == name))
        return self
