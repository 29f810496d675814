"""The real host and devices on a virtual clock, with a camera and pads that the test works."""

from unittest.mock import Mock

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import Clear, Flip
from slapref.devices.pads.edges import Edge, PadNews
from slapref.devices.pads.kinds import SeatedPads
from slapref.devices.pads.recording import RecordedPads
from slapref.devices.panel import Panel
from slapref.host.devices import Devices
from slapref.host.host import Host
from slapref.host.outputs import Outputs
from slapref.host.run_mode import RunMode
from slapref.protocol.preferences import Player, Preferences
from slapref.vision.messages import Report, WatchConfig


def player(name, pad, say_as="", head_start_ms=0):
    return Player(name=name, pad=pad, say_as=say_as, head_start_ms=head_start_ms)


PLAYERS = (player("Ana", 2), player("Ben", 0, "Benn"), player("Cy", 1))


class ScriptedVision:
    ended = stalled = False

    def __init__(self, now):
        self.seen, self.commands, self.touched_at, self._now = [], [], -NEVER, now
        self.news = []

    def send(self, command):
        self.commands.append(command)

    def reports(self):
        if not self.stalled:
            seen, news, self.seen, self.news = self.seen, self.news, [], []
            yield Report(self._now(), seen, self._now(), self.touched_at, news)

    def start(self, origin=None):
        pass

    wait_until_ready = close = pipe = start


class ScriptedPads(RecordedPads):
    stalled = False

    def __init__(self, piezos):
        super().__init__([], 8)
        self.piezos, self._told = [piezos] * 8, 0

    def read(self, now):
        self._told = self._told if self.stalled else now
        edges = sorted(edge for edge in self.edges if edge.t < self._told)
        self.edges = [edge for edge in self.edges if edge.t >= self._told]
        return PadNews(edges, self._told)


class Evening:
    piezos = False

    def __init__(self, scratch, start=0, mode=None, **choices):
        self.now, self.voice = start, Mock(is_heard=False, trouble="", tab=None, lines=[], cut_at=0)
        self.voice.configure_mock(sound_cards=[], in_use=None)
        self.camera, self.pads = ScriptedVision(lambda: self.now), ScriptedPads(self.piezos)
        self.devices = Devices(Mock(), True, lambda *_: self.camera)
        self.devices.now = lambda: self.now
        self.devices.use_pads(SeatedPads(self.pads, ()))
        self.devices.begin(Mock(), WatchConfig())
        self.devices.origin = 0
        chosen = Preferences(**{"players": PLAYERS, "deck": "lunch", "set_up": True} | choices)
        self.outputs = Outputs(Mock(), Mock(), True, self.voice, Panel())
        self.host = Host(self.devices, self.outputs, chosen, RunMode(scratch, **mode or {}))

    @property
    def view(self):
        return self.host.view()

    @property
    def match(self):
        return self.view.match

    @property
    def error(self):
        return self.view.paired.error

    @property
    def hands(self):
        return [each.cards for each in self.match.players]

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
            self.lay(card, 0, then=then)
        return self

    def lay(self, card, pile, seat=None, then=0.5, rival=None):
        self.camera.seen.append(Flip(self.now, card, seat, pile, rival=rival))
        return self.wait(then)

    def hit(self, pad, then=0.4):
        self.pads.edges.append(Edge(self.now, pad))
        return self.wait(then)

    def clear(self):
        self.camera.seen.append(Clear(self.now))
        return self.wait(1)

    def touch(self):
        self.camera.touched_at = self.now
        return self.wait(0.2)

    def slap(self, name, times=1):
        for _ in range(times):
            self.hit(next(each.pad for each in PLAYERS if each.name == name))
        return self
