"""`play`: wires the devices, the page and the voice to the host."""

import gc
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from slapref.cli.output import Printer, invite, notice, qr_code
from slapref.core.disk_space import in_memory
from slapref.core.errors import BadInputError, unknown
from slapref.core.files import home, located
from slapref.core.processes import only_one
from slapref.devices.camera.kinds import NONE, PHONE, is_live, open_camera
from slapref.devices.pads import keyboard, kinds
from slapref.devices.pads.kinds import KINDS, SeatedPads
from slapref.devices.panel import Panel, shut_down
from slapref.devices.sound.speakers import Speakers
from slapref.devices.sound.speech import piper
from slapref.devices.sound.voice import Voice
from slapref.host import dealing, preferences, recording
from slapref.host.devices import Devices, SteppedDevices
from slapref.host.host import Host
from slapref.host.outputs import Outputs
from slapref.host.run_mode import RunMode
from slapref.link.ticket import Ticket
from slapref.protocol.preferences import Preferences
from slapref.protocol.views import View
from slapref.referee.pad_map import usual_pads
from slapref.rules.deal import named
from slapref.rules.game import Deal
from slapref.vision.process import OpenCamera
from slapref.web import pairing
from slapref.web.page import Page

if TYPE_CHECKING:
    from slapref.link.transport import TableLink


def play(options: Namespace) -> None:
    replays = options.headless and kinds.kind_of(options.pads or "gpio") not in KINDS
    with nullcontext() if replays else alone(options):  # a replay takes up no earlier match
        (play_from_the_page if options.players is None else play_at_once)(options)


@contextmanager
def alone(options: Namespace) -> Iterator[None]:
    """Refuse to be a second referee, which would resume the match that the first is writing."""
    with only_one(home() / "play.lock", "a referee") as options.record_address:
        yield


def play_at_once(options: Namespace) -> None:
    chosen, camera = given(options, named(options.players)), options.camera or "pi"
    if camera.casefold() in (NONE, PHONE):
        chosen = chosen.changed({"camera": camera.casefold()})
    if options.headless:
        kinds.must_need_no_page(options.pads or "")
    deal = dealing.dealt(chosen, 0, None)  # so that a bad name or rule is refused before all else
    chosen = chosen.model_copy(update={"deck": dealing.deck_of(chosen)})
    names = [name for name in deal.players for _ in range(deal.pads_each)]
    if (options.pads or "").casefold() == "keyboard" and not options.headless:
        pads = kinds.page_keys(names, notice)
    else:
        pads = kinds.seat_pads(options.pads or "gpio", options.pins, names, notice)
    if chosen.camera == NONE:
        referee(options, chosen, deal, None, pads, live=pads.kind in KINDS or not options.headless)
    else:
        referee(options, chosen, deal, partial(open_camera, camera), pads, is_live(camera))


def referee(
    options: Namespace, chosen: Preferences, deal: Deal, camera: OpenCamera | None,
    pads: SeatedPads, live: bool,
) -> None:  # fmt: skip
    """Deal at once to the players who were named."""
    stepped = options.headless and options.record is None and not live and pads.kind not in KINDS
    devices = SteppedDevices(notice) if stepped else Devices(notice, live and not options.headless)
    with closing(devices):
        devices.use_pads(pads)
        if stepped and deal.settings.shout:
            raise BadInputError("a recording has no microphone. Leave out shout=on.")
        chosen = seated(chosen, pads.seats if deal.pads_each == 1 else usual_pads(deal))
        rematches = live and (not options.headless or options.button is not None)
        mode = partial(
            RunMode, recorded=not live, stepped=stepped, rematches=rematches, resumable=False
        )
        dealing.dealt(chosen, pads.tie_ms, chosen.deck)  # and a bad deck before the camera opens
        with running(options, devices, chosen, mode) as host:
            devices.begin(
                camera, dealing.watch_config(chosen.deck, deal.game, chosen, len(deal.players))
            )
            if pads.kind in KINDS and KINDS[pads.kind].keys:
                keys = (f"{p.name} has {keyboard.KEYS[p.pad].upper()}" for p in chosen.players)
                notice(f"Keys: {', '.join(keys)}.")
            host.deal_or_offer()


def play_from_the_page(options: Namespace) -> None:
    chosen = with_flags(
        preferences.load(notice), pins=options.pins, box=options.pile, view=options.view,
        side=options.side, game=options.game, deck=options.deck, rules=options.set,
        mirrored=options.mirrored,
    )  # fmt: skip
    try:
        chosen = with_flags(chosen, camera=options.camera, pads=options.pads)
    except BadInputError as error:
        raise BadInputError(f"{error} A recording needs --players Ana,Ben.") from None
    chosen = preferences.with_found_devices(chosen)
    if options.headless or options.head_start:
        raise BadInputError("--headless and --head-start need the players. Give --players Ana,Ben.")
    with (
        closing(Devices(notice, forgiving=True)) as devices,
        running(options, devices, chosen, partial(RunMode, open_link=open_link)) as host,
    ):
        devices.open_pads(chosen.pads, chosen.pins)
        devices.open_camera(chosen.camera)
        host.open()


def open_link(joined: Ticket) -> "TableLink":
    from slapref.link.transport import TableLink  # a family's box need not load MQTT

    return TableLink(joined)


def with_flags(chosen: Preferences, **flags: object) -> Preferences:
    return chosen.changed({name: flag for name, flag in flags.items() if flag})


def seated(chosen: Preferences, pads: Sequence[int]) -> Preferences:
    players = zip(chosen.players, pads, strict=False)
    return chosen.changed({"players": [dict(player, pad=pad) for player, pad in players]})


def given(options: Namespace, names: Sequence[str]) -> Preferences:
    starts = dict.fromkeys((name.casefold() for name in names), 0)
    for name, _, ms in (word.rpartition("=") for word in options.head_start):
        if name.casefold() not in starts:
            raise unknown("player", name, names)
        starts[name.casefold()] = int(ms) if ms.isdecimal() else -1
    players = [
        {"name": name, "pad": pad, "head_start_ms": starts[name.casefold()]}
        for pad, name in enumerate(names[:7])
    ]
    with located("--head-start (0 to 800 ms)"):
        chosen = Preferences(set_up=True).changed({"players": players})
    chosen = with_flags(
        chosen, game=options.game, view=options.view, side=options.side, box=options.pile,
        mirrored=options.mirrored,
    )  # fmt: skip
    if chosen.view == "table" and len(names) > 2:
        raise BadInputError("--view table is for two players of Slam. Leave it out.")
    # These are checked where they are used, with messages that name the flag.
    unchecked = {
        "rules": tuple(options.set),
        "deck": options.deck or "",
        "pins": options.pins or "",
    }
    return chosen.model_copy(update=unchecked)


def open_panel(options: Namespace, pads: SeatedPads) -> Panel:
    lights = options.lights or []
    if 0 < len(lights) < len(pads.seats):
        raise BadInputError(f"--lights: {len(pads.seats)} players need a pin each. Give more.")
    pins = [*lights, options.buzzer, options.button]
    pins += [pad.pin for pad in pads.wiring if pads.kind == "gpio"]
    if twice := [pin for pin in pins if pin is not None and pins.count(pin) > 1]:
        raise BadInputError(f"pin {twice[0]} has two jobs. Move one of them to another pin.")
    try:
        return Panel(lights, options.buzzer, options.button)
    except BadInputError as error:
        if not options.service:
            raise
        notice(f"No lights, buzzer or button: {error}")
        return Panel()


def recordings_folder(options: Namespace) -> Path | None:
    if options.record is None:
        return None
    folder = Path(options.record).absolute() if options.record else recording.usual_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(f"--record {folder}: {error.strerror}. Give another folder.") from None
    return folder


def show_codes(page: Page, chosen: Preferences, pads: str) -> None:
    """Print the links for the devices that a game which is dealt at once needs."""
    links = {}
    if pads and chosen.camera == PHONE:
        links["The camera"] = f"/camera#{page.key}"
    if pads == "tablet":
        links["The tablet"] = f"/pad#{pairing.pad_token(page.key, None)}"
    for player in chosen.players if pads == "phones" else ():
        links[f"{player.name}'s pad"] = f"/pad#{pairing.pad_token(page.key, player.pad)}"
    for name, link in links.items():
        notice(f"{qr_code(page.address + link)}{name}: {page.address}{link}")


@contextmanager
def running(
    options: Namespace, devices: Devices, chosen: Preferences, mode: Callable[..., RunMode],
    onlooker: Callable[[View], None] = lambda _: None,
) -> Iterator[Host]:  # fmt: skip
    """Yield the host, for the caller to open the devices and begin. Then run it to the end."""
    with ExitStack() as stack:
        scratch = Path(
            stack.enter_context(tempfile.TemporaryDirectory("", "slapref-", in_memory(), True))
        )
        panel = stack.enter_context(closing(open_panel(options, devices.pads)))
        page = speakers = box = None
        if not options.headless:
            speech = piper(options.voice) if options.voice else None
            page = stack.enter_context(
                closing(Page(options.port, scratch, options.host, devices.browsers.receive))
            )
            speakers = Speakers(stack.enter_context(closing(Voice(notice, speech))))
        if page and options.service:
            from slapref.system.box import Box

            box = stack.enter_context(closing(Box(page.port, page.pin, options.host)))
        printer = stack.enter_context(closing(Printer()))
        outputs = Outputs(printer.write, notice, options.json, speakers, panel)
        address, recordings = page.address if page else "", recordings_folder(options)
        options.record_address(address)
        host = Host(
            devices, outputs, chosen, mode(scratch, address=address, box=box, recordings=recordings)
        )
        stack.callback(host.close)
        yield host

        def show(view: View) -> None:
            onlooker(view)
            if page:
                page.show(view)

        if page:
            show_codes(page, chosen, devices.pads.kind if options.players else "")
            invite(options, page.address, page.port, page.key, page.pin)
        gc.freeze()  # or a collection would go through all that was imported, and hold up a call
        host.run(page.commands if page else list, show if page else None)
    if host.shutting_down:
        shut_down()
