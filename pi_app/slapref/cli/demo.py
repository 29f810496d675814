"""`demo`, which is `play` with frames and edges from a simulated table."""

import os
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from slapref.cli.matches import evening, given, in_step
from slapref.cli.output import notice
from slapref.core.errors import BadInputError
from slapref.core.files import home
from slapref.devices.camera.frames import Camera
from slapref.devices.pads import devices
from slapref.devices.pads.devices import SeatedPads
from slapref.devices.pads.recording import RecordedPads
from slapref.host import dealing, preferences
from slapref.host.preferences import Preferences
from slapref.host.rig import Rig
from slapref.referee.pad_map import pads_each
from slapref.rules.deal import Deal
from slapref.rules.games import SLAM, SLAMWICH, game_called
from slapref.simulator import deck
from slapref.simulator import game as simulated
from slapref.simulator.players import Players
from slapref.simulator.slam_game import SlamCamera, SlamGame
from slapref.simulator.slam_players import SlamPlayers
from slapref.vision.decks import deck_file
from slapref.vision.worker import Aim

DEMO_PLAYERS = ("Ana", "Ben", "Cy")


def demo(options: Namespace) -> None:
    slam = game_called(options.game or SLAMWICH.name) is SLAM
    chosen = given(options, DEMO_PLAYERS[:2] if slam else DEMO_PLAYERS)
    deal = dealing.dealt(chosen, devices.USUAL_TIE_MS, None)
    if deal.settings.tie != "play-on" or deal.settings.shout:
        raise BadInputError(
            "simulated players neither shout nor replay a tie. Leave out that rule."
        )
    if options.headless:
        hurried(options, deal, chosen)
    elif options.set_up:
        os.environ["SLAPREF_HOME"] = str(home() / "demo")  # apart from the family's own
        in_real_time(options, remembered(options))
    elif deal.game is SLAMWICH:
        teach_once()
        in_real_time(options, replace(chosen, deck=deck_file.DEMO))
    else:
        in_real_time(options, chosen)


def hurried(options: Namespace, deal: Deal, chosen: Preferences) -> None:
    aim = dealing.aim_at("standard", deal.game, chosen, len(deal.players))
    camera: Callable[[], Camera]
    if aim.mat:
        edges = SlamGame(deal, aim.mat, options.seed).edges
        camera = partial(SlamCamera, deal, aim.mat, options.seed)
    else:
        edges = simulated.game_to_show(deal, options.seed).edges
        camera = partial(simulated.SimulatedCamera, deal, options.seed)
    aim = Aim(simulated.sandwich_reader) if deal.game is SLAMWICH else aim
    in_step(options, deal, camera, aim, RecordedPads(edges, pads_each(deal) * len(deal.players)))


def remembered(options: Namespace) -> Preferences:
    """What the last set-up chose, unless the command line says otherwise."""
    chosen = preferences.load(notice)
    if options.game and options.game.casefold() != chosen.game:
        chosen = preferences.changed(chosen, {"game": options.game, "deck": "", "rules": []})
    chosen = replace(chosen, view=options.view or chosen.view)
    return replace(chosen, rules=tuple(options.set) or chosen.rules)


def in_real_time(options: Namespace, chosen: Preferences) -> None:
    players = Players(options.seed)
    if chosen.game == SLAM.name:
        players = SlamPlayers(options.seed, dealing.mat_for(chosen, 2))
        pads = (0, 2) if "pile_pads=on" in chosen.rules else (0, 1)
        seated = (replace(p, pad=pad) for p, pad in zip(chosen.players, pads, strict=False))
        chosen = replace(chosen, players=tuple(seated))
    occasion = {
        "simulated": True,
    } | dict.fromkeys(("remembered", "resumable", "at_the_page"), options.set_up)
    with (
        closing(Rig(notice, forgiving=False)) as rig,
        evening(options, rig, chosen, partial(setattr, players, "view"), **occasion) as host,
    ):
        rig.begin(players.camera, Aim(), SeatedPads(players, ()))
        if options.set_up:
            host.open()
        else:
            host.deal()


def teach_once() -> None:
    """Again only if the stored deck is damaged, or holds other cards."""
    with suppress(BadInputError):
        if deck_file.load(deck_file.DEMO).counts == deck.COUNTS:
            return
    deck_file.store(deck_file.deck_path(deck_file.DEMO), simulated.sandwich_deck())
