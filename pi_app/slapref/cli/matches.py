"""`play`, and the two ways to run a match: in step with a recording, or by the clock."""

import gc
import io
import json
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import segno

from slapref.cli.output import Printer, notice
from slapref.core.calls import FILMED, Call
from slapref.core.disk_space import in_memory
from slapref.core.errors import BadInputError, unknown
from slapref.core.files import home, located
from slapref.devices.camera.frames import Camera
from slapref.devices.camera.kinds import is_live, open_camera
from slapref.devices.pads import devices, keyboard
from slapref.devices.pads.devices import SeatedPads, page_keys
from slapref.devices.pads.edges import Pads
from slapref.devices.panel import Panel, shut_down
from slapref.devices.sound.speech import Piper
from slapref.devices.sound.voice import Voice
from slapref.host import dealing, preferences
from slapref.host.event_host import EventHost
from slapref.host.host import Host
from slapref.host.in_step import clip_of, referee_in_step
from slapref.host.outlets import Outlets
from slapref.host.preferences import Player, Preferences
from slapref.host.rig import Rig, found_devices
from slapref.host.set_up import Occasion
from slapref.notation.transcript import Transcript
from slapref.referee.opening import RecordedOpening
from slapref.referee.pad_map import pads_each
from slapref.referee.referee import Referee
from slapref.rules.deal import Deal, named
from slapref.rules.games import SLAMWICH, game_called
from slapref.storage.journal import Journal
from slapref.vision.clips import Darkroom
from slapref.vision.decks import deck_file
from slapref.vision.worker import Aim, Lookout
from slapref.web.page import Page


def play(options: Namespace) -> None:
    if options.players is None:
        return play_from_the_page(options)
    chosen = given(options, named(options.players))
    chosen = replace(chosen, camera=options.camera or "pi", pads=options.pads or "gpio")
    each = pads_each(
        dealing.dealt(chosen, 0, None)
    )  # so that a bad name or rule is refused before all else
    game, live = game_called(chosen.game), is_live(chosen.camera)
    deck = dealing.deck_of(chosen)
    camera = partial(open_camera, chosen.camera)
    aim = dealing.aim_at(deck, game, chosen, len(chosen.players))
    with closing(Rig(notice, forgiving=live and not options.headless)) as rig:
        rig.pads = pads = open_pads(options, chosen, each)
        hurried = options.headless and options.record is None
        if hurried and not live and pads.kind == devices.RECORDING:
            deal = dealing.dealt(chosen, pads.tie_ms, deck)
            return in_step(options, deal, camera, aim, pads.device)
        firsts = pads.seats if each == 1 else range(0, len(pads.seats), each)
        seated = (replace(p, pad=pad) for p, pad in zip(chosen.players, firsts, strict=True))
        chosen = replace(chosen, players=tuple(seated), deck=deck)
        rematches = live and (not options.headless or options.button is not None)
        occasion = {"recorded": not live, "rematches": rematches, "resumable": False}
        with evening(options, rig, chosen, lambda _: None, **occasion) as host:
            rig.begin(camera, aim, pads)
            if pads.kind in ("keyboard", "usb"):
                keys = (f"{p.name} has {keyboard.KEYS[p.pad].upper()}" for p in chosen.players)
                notice(f"Keys: {', '.join(keys)}.")
            host.deal_or_offer()
    return None


def play_from_the_page(options: Namespace) -> None:
    def changed(chosen: Preferences, **flags: object) -> Preferences:
        return preferences.changed(chosen, {name: flag for name, flag in flags.items() if flag})

    chosen = changed(preferences.load(notice), pins=options.pins, box=options.pile)
    chosen = changed(chosen, view=options.view, side=options.side)
    chosen = changed(chosen, game=options.game, deck=options.deck, rules=options.set)
    try:
        chosen = changed(chosen, camera=options.camera, pads=options.pads)
    except BadInputError as error:
        raise BadInputError(f"{error} A recording needs --players Ana,Ben.") from None
    chosen = found_devices(chosen)
    if options.headless or options.head_start:
        raise BadInputError("--headless and --head-start need the players. Give --players Ana,Ben.")
    with (
        closing(Rig(notice, forgiving=True)) as rig,
        evening(options, rig, chosen, at_the_page=True) as host,
    ):
        rig.open_pads(chosen.pads, chosen.pins)
        rig.open_camera(chosen.camera)
        host.open()


def given(options: Namespace, names: Sequence[str]) -> Preferences:
    starts = dict.fromkeys((name.casefold() for name in names), 0)
    for name, _, ms in (word.rpartition("=") for word in options.head_start):
        if name.casefold() not in starts:
            raise unknown("player", name, names)
        starts[name.casefold()] = int(ms) if ms.isdecimal() else -1
    players = [vars(Player(n, pad, "", starts[n.casefold()])) for pad, n in enumerate(names[:7])]
    with located("--head-start (0 to 800 ms)"):
        chosen = preferences.changed(Preferences(set_up=True), {"players": players})
    chosen = replace(
        chosen, game=game_called(options.game or SLAMWICH.name).name, rules=tuple(options.set)
    )
    chosen = replace(chosen, view=options.view or chosen.view, side=options.side or chosen.side)
    if chosen.view == "table" and len(names) > 2:
        raise BadInputError("--view table is for two players of Slam. Leave it out.")
    return replace(chosen, deck=options.deck or "", box=options.pile or (), pins=options.pins or "")


def open_pads(options: Namespace, chosen: Preferences, each: int) -> SeatedPads:
    names = [player.name for player in chosen.players for _ in range(each)]
    if chosen.pads.casefold() == "keyboard" and not options.headless:
        return page_keys(names, notice)
    return devices.seat_pads(chosen.pads, options.pins, names, notice)


def check_panel(options: Namespace, pads: SeatedPads) -> None:
    lights = options.lights or []
    if 0 < len(lights) < len(pads.seats):
        raise BadInputError(f"--lights: {len(pads.seats)} players need a pin each. Give more.")
    pins = [*lights, options.buzzer, options.button]
    pins += [pad.pin for pad in pads.wiring if pads.kind == "gpio"]
    if twice := [pin for pin in pins if pin is not None and pins.count(pin) > 1]:
        raise BadInputError(f"pin {twice[0]} has two jobs. Move one of them to another pin.")


def open_panel(options: Namespace) -> Panel:
    try:
        return Panel(options.lights or [], options.buzzer, options.button)
    except BadInputError as error:
        if not options.service:
            raise
        notice(f"No lights, buzzer or button: {error}")
        return Panel()


def recordings_folder(options: Namespace) -> Path | None:
    if options.record is None:
        return None
    folder = Path(options.record).absolute() if options.record else home() / "recordings"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(f"--record {folder}: {error.strerror}. Give another folder.") from None
    return folder


def in_step(
    options: Namespace, deal: Deal, camera: Callable[[], Camera], aim: Aim, pads: Pads
) -> None:
    if deal.settings.shout:
        raise BadInputError("a recording has no microphone. Leave out shout=on.")
    check_panel(options, SeatedPads(pads, range(len(deal.players))))
    deck = aim.reader.name if isinstance(aim.reader, dealing.DeckReader) else deck_file.DEMO
    seats = list(range(0, pads_each(deal) * len(deal.players), pads_each(deal)))
    with ExitStack() as stack:
        # The camera comes first, so that a match that cannot start leaves nothing stored.
        lookout = Lookout(aim, stack.enter_context(closing(Darkroom())))
        opened = stack.enter_context(closing(camera()))
        printer = stack.enter_context(closing(Printer()))
        journal = stack.enter_context(closing(Journal(deal, notice)))
        journal.note("table", json.dumps({"deck": deck, "pads": seats, "headless": True}))
        transcript = Transcript(deal.players, options.json, printer.write)

        def announce(call: Call) -> None:
            transcript.add(call)
            if call.kind in FILMED:
                lookout.obey(clip_of(call, journal.path))

        referee = Referee(deal, RecordedOpening(deal), journal.record, announce)
        keep = partial(journal.note_edges, started_at=0)
        try:
            referee_in_step(referee, lookout.reports(opened.frames()), pads, keep)
        finally:
            transcript.close(referee.state.table)
            journal.note("closed")


@contextmanager
def evening(
    options: Namespace, rig: Rig, chosen: Preferences,
    onlooker: Callable[[dict[str, Any]], None] = lambda _: None, at_the_page: bool = False,
    **occasion: bool,
) -> Iterator[Host]:  # fmt: skip
    """The caller opens the devices and says how it begins. Then it runs until it is over."""
    with ExitStack() as stack:
        scratch = Path(
            stack.enter_context(tempfile.TemporaryDirectory("", "slapref-", in_memory()))
        )
        check_panel(options, rig.pads)
        panel = open_panel(options)
        stack.callback(panel.close)
        page = voice = box = None
        if not options.headless:
            speech = Piper(options.voice) if options.voice else None
            page = stack.enter_context(closing(Page(options.port, scratch)))
            voice = stack.enter_context(closing(Voice(notice, speech)))
        if page and options.service:
            from slapref.system.box import Box

            box = stack.enter_context(closing(Box(page.port, page.pin)))
        printer = stack.enter_context(closing(Printer()))
        outlets = Outlets(printer.write, notice, options.json, voice, panel)
        address, recordings = page.address if page else "", recordings_folder(options)
        settled = Occasion(scratch, **occasion, address=address, box=box, recordings=recordings)
        host = (EventHost if at_the_page else Host)(rig, outlets, chosen, settled)
        stack.callback(host.close)
        yield host
        if page:
            notice(invitation(page))

        def show(view: dict[str, Any]) -> None:
            onlooker(view)
            if page:
                page.show(view)

        gc.freeze()  # or a collection would go through all that was imported, and hold up a call
        host.run(page.commands if page else list, show)
    if host.shutting_down:
        shut_down()


def invitation(page: Page) -> str:
    code = io.StringIO()
    segno.make(f"{page.address}/#{page.key}").terminal(code, border=2, compact=True)
    return (
        f"{code.getvalue()}Scan that with a phone, or open {page.address} "
        f"and give the PIN {page.pin}.\n"
        f"On this computer: http://localhost:{page.port}/#{page.key}\n"
        f"For a TV: {page.address}/watch"
    )
