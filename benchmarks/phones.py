"""Races between four simulated phones, through the real driver, filter, referee and rules.

Each phone's clock is offset, drifts by up to 100 ppm and is read to the millisecond. Its screen is
looked at 60 times a second. Each message takes its own time, and none overtakes another.
"""

import argparse
import heapq
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from random import Random

import numpy as np

from slapref.core import observations as seen
from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, NEVER, SECOND, DeviceTime
from slapref.core.observations import Pad
from slapref.devices.pads import browser
from slapref.devices.pads.browser import BrowserPads, PadMessage
from slapref.devices.pads.filter import SlapFilter
from slapref.devices.pads.mixed import MixedPads, NoPads
from slapref.referee.pad_map import pad_map, usual_pads
from slapref.referee.referee import MatchState, Referee
from slapref.rules.deal import even_deal
from slapref.rules.games import USUAL
from slapref.rules.settings import Settings

PLAYERS = ("Ana", "Ben", "Cy", "Di")
DEAL = even_deal(USUAL, PLAYERS, Settings(tie_window=browser.TIE_MS * MS), cards=56)
PING, TICK, FRAME = 20 * MS, 10 * MS, SECOND // 60
WARM_UP, APART, REACTION = 3 * SECOND, 1500 * MS, 300 * MS
RACES_EACH = 50  # evening, after which the clocks and the network are drawn afresh


@dataclass(frozen=True)
class Network:
    least_ms: tuple[float, ...]  # each seat's usual least delay, which differs up and down
    most_ms: float
    spread_ms: float  # of the slaps of a race


NETWORKS = {
    "5 to 20 ms": Network((5, 5, 5, 5), 20, 100),
    "5 to 200 ms": Network((5, 5, 5, 5), 200, 400),
    "5 to 200 ms, later seats slower": Network((5, 20, 50, 100), 200, 400),
}


class Phone:
    def __init__(self, rng: Random, seat: int, network: Network) -> None:
        self._rng, self._pad, self._most = rng, Pad(seat), network.most_ms
        self._least = [max(5, network.least_ms[seat] * rng.uniform(0.3, 1)) for _ in "ud"]
        self._offset, self._rate = rng.randrange(10**15), 1 + rng.uniform(-100e-6, 100e-6)
        self._phase, self._free_at = rng.randrange(FRAME), [0, 0]

    def _clock(self, t: int) -> int:
        return round(self._offset + t * self._rate) // MS * MS

    def _after(self, t: int, way: int) -> int:
        delay = round(self._rng.uniform(self._least[way], self._most) * MS)
        self._free_at[way] = max(self._free_at[way], t + delay)
        return self._free_at[way]

    def messages(self, slaps: list[int], until: int) -> Iterator[PadMessage]:
        """Yield the answers to pings, and the slaps, in the order in which they arrive."""
        pings = ((self._after(t, 0), t, None) for t in range(PING, until, PING))
        stamps = (t + (self._phase - t) % FRAME for t in slaps)
        touches = ((stamp + self._rng.randrange(FRAME), 0, stamp) for stamp in stamps)
        heard = 0
        for now, ping, stamp in heapq.merge(pings, touches, key=lambda each: each[0]):
            heard = max(heard, ping)
            presses = [] if stamp is None else [(self._clock(stamp), self._pad)]
            arrived = self._after(now, 1)
            yield PadMessage(self._pad, arrived, heard, self._clock(now), [self._pad], presses)


@dataclass(frozen=True)
class Race:
    slaps: list[int]  # each seat's true time
    call: Call | None
    called_at: int
    window: int  # the widest that was announced

    @property
    def verdict(self) -> str:
        if not self.call or self.call.kind not in (Kind.PILE, Kind.TIE):
            return "no call"
        first = self.slaps.index(min(self.slaps))
        if self.call.kind == Kind.TIE:
            return "tied" if first in self.call.players else "tied without the first"
        return "right" if self.call.player == first else "wrong"


def evening(seed: int, network: Network, races: int = RACES_EACH) -> Iterator[Race]:
    rng, browsers = Random(seed), BrowserPads()
    pads, slap_filter = MixedPads(NoPads(), browsers), SlapFilter(browsers.piezos)
    flips = [WARM_UP + APART * race for race in range(races)]
    spread = round(network.spread_ms * MS)
    slaps = [[t + REACTION + rng.randrange(spread) for t in flips] for _ in PLAYERS]
    phones = (Phone(rng, s, network).messages(slaps[s], flips[-1] + 2 * APART) for s in DEAL.seats)
    messages = heapq.merge(*phones, key=lambda message: message.arrived)
    message, ticks = next(messages), map(DeviceTime, count(0, TICK))
    for race, flipped in enumerate(flips):
        referee = Referee(MatchState.dealt(DEAL), pad_map(DEAL, usual_pads(DEAL)), None, False)
        referee.receive(seen.CAMERA, [seen.Flip(DeviceTime(flipped), "thief")], NEVER)
        calls, window = list[Call](), DEAL.settings.tie_window
        for now in ticks:
            while message.arrived <= now:
                browsers.receive(message)
                message = next(messages)
            news = pads.read(now)
            hits = slap_filter.hits(news)
            if now < flipped:
                continue
            referee.use_windows(news.tie_windows)
            referee.receive(seen.PADS, hits, news.complete)
            calls = referee.advance(now).calls
            if calls or now > flipped + APART - TICK:
                break
        window = max([window, *referee.state.rules.tie_windows])
        yield Race([each[race] for each in slaps], next(iter(calls), None), now, window)


def report(name: str, races: list[Race]) -> bool:
    """Print a network's figures, and return whether they meet the goals."""
    verdicts = Counter(race.verdict for race in races)
    won = [race.call.player for race in races if race.call and race.call.kind == Kind.PILE]
    wins = np.bincount(np.array(won), minlength=len(PLAYERS))
    favour = np.abs(wins - wins.mean()).max() / np.sqrt(len(won) * 3 / 16)
    windows = np.array([race.window for race in races]) / MS
    wait = np.percentile([race.called_at - min(race.slaps) for race in races], 99) / MS
    print(f"{name}: {dict(verdicts)}")
    print(f"  wins {wins.tolist()}, at most {favour:.1f} standard deviations from even")
    print(f"  window {np.median(windows):g} ms, and at most {windows.max():g} ms")
    print(f"  99% called within {wait:.0f} ms", flush=True)
    quick = NETWORKS[name].most_ms > 20 or (windows.max() <= 30 and wait <= 150)
    return bool(quick and favour < 3 and not verdicts["wrong"] and not verdicts["no call"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=2000)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.races // RACES_EACH)
    met = [
        report(name, [race for seed in seeds for race in evening(seed, network)])
        for name, network in NETWORKS.items()
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
