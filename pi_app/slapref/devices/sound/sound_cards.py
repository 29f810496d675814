"""Lists ALSA's sound cards, and puts them in the order in which to try them."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

PROC = Path("/proc/asound")
CARD = re.compile(r"^ *(\d+) \[(\S+) *\]: (.*?) - (.*)$", re.MULTILINE)
PCM = re.compile(r"^(\d+)-(\d+): (.*)$", re.MULTILINE)
SERVERS = ("pipewire-0", "pulse/native")  # their sockets
CHOOSERS = ("ALSA_CARD", "ALSA_PCM_CARD", "PULSE_SERVER")


@dataclass(frozen=True)
class SoundCard:
    id: str  # unlike its number, this is the same after a restart
    name: str
    device: str  # for aplay; empty for its default
    usb: bool = False


USUAL = SoundCard("default", "The system's usual speaker", "")


def plugged_in() -> list[SoundCard]:
    """Return the cards that can play, the likeliest to be a speaker first."""
    try:
        cards, pcms = ((PROC / name).read_text("utf-8", "replace") for name in ("cards", "pcm"))
    except OSError:
        return []
    ranked = []
    for number, card, driver, name in CARD.findall(cards):
        own = {int(n): about for of, n, about in PCM.findall(pcms) if int(of) == int(number)}
        if not (playing := [n for n, about in own.items() if " : playback " in about]):
            continue
        # sysdefault converts for HDMI and lets sounds overlap, but knows only device 0.
        first, usb = min(playing), driver == "USB-Audio"
        device = f"plughw:CARD={card},DEV={first}" if first else f"sysdefault:CARD={card}"
        hdmi = "hdmi" in f"{driver} {own[first]}".lower()
        records = any(" : capture " in about for about in own.values())  # a microphone's earphone
        ranked.append(((not usb, hdmi, records), SoundCard(card, name.strip(), device, usb)))
    return [card for _, card in sorted(ranked, key=lambda pair: pair[0])]


def usual_was_chosen() -> bool:
    """Return whether ALSA's default is somebody's choice, as on a desktop, and not just card 0."""
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    served = runtime and any(os.path.exists(f"{runtime}/{socket}") for socket in SERVERS)
    return bool(served) or any(map(os.environ.get, CHOOSERS))


def in_order(cards: Sequence[SoundCard], chosen: str) -> list[SoundCard]:
    """Return all that might play: the chosen card, those on USB, the default, and the rest."""
    ahead = [] if usual_was_chosen() else [card for card in cards if card.usb]
    order = [*ahead, USUAL, *(card for card in cards if card not in ahead)]
    return sorted(order, key=lambda card: card.id != chosen)
