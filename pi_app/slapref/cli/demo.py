"""`demo`, which is `play` with frames and edges from a simulated table."""

import os
import re
from argparse import Namespace
from contextlib import closing, suppress
from functools import partial

from slapref.cli.matches import alone, given, open_link, referee, running, seated
from slapref.cli.output import notice
from slapref.core.errors import BadInputError
from slapref.core.files import home
from slapref.devices.pads.kinds import USUAL_TIE_MS, SeatedPads
from slapref.devices.pads.recording import RecordedPads
from slapref.host import dealing, preferences
from slapref.host.devices import Devices
from slapref.host.run_mode import RunMode
from slapref.protocol.preferences import Preferences
from slapref.rules.deal import named
from slapref.rules.game import Deal, Game
from slapref.rules.games import USUAL, game_called
from slapref.simulator import deck
from slapref.simulator import game as simulated
from slapref.simulator.moves import SimulatedCamera
from slapref.simulator.players import Players
from slapref.simulator.slam_game import SlamGame, slam_table
from slapref.simulator.slam_players import SlamPlayers
from slapref.vision.decks import catalog, deck_file
from slapref.vision.messages import WatchConfig

DEMO_PLAYERS = ("Ana", "Ben", "Cy")
NAMES = (*DEMO_PLAYERS, "Dee", "Eli", "Flo")


def demo(options: Namespace) -> None:
    game = game_called(options.game or USUAL.name)
    chosen = given(options, names_for(game, options.players))
    deal = dealing.dealt(chosen, USUAL_TIE_MS, None)
    if deal.settings.tie != "play-on" or deal.settings.shout:
        raise BadInputError(
            "simulated players neither shout nor replay a tie. Leave out that rule."
        )
    if options.set_up and not options.headless:
        os.environ["SLAPREF_HOME"] = str(home() / "demo")  # apart from the family's own
        with alone(options):
            in_real_time(options, remembered(options))
        return
    chosen = chosen.changed({"deck": taught_deck() if game.deck.taught else "standard"})
    if options.headless:
        as_a_recording(options, deal, chosen)
    else:
        in_real_time(options, chosen)


def names_for(game: Game, players: str | None) -> tuple[str, ...]:
    """Name the players, given their number, their names or neither."""
    if players is None:
        return DEMO_PLAYERS[:2] if game.pile_each else DEMO_PLAYERS
    if not re.fullmatch(r"\s*-?[0-9]{1,9}\s*", players):
        return named(players)
    if int(players) not in game.players:
        fewest, most = game.players[0], game.players[-1]
        raise BadInputError(
            f"{game.name} is for {fewest} to {most} players, not {int(players)}. "
            "Give --players a number in that range."
        )
    return NAMES[: int(players)]


def as_a_recording(options: Namespace, deal: Deal, chosen: Preferences) -> None:
    played: SlamGame | simulated.SimulatedGame
    if mat := dealing.mat_for(deal.game, chosen, len(deal.players)):
        played = SlamGame(deal, mat, options.seed)
        camera = partial(SimulatedCamera, partial(slam_table, mat, options.seed), played.moves)
    else:
        played = simulated.game_to_show(deal, options.seed)
        table = partial(simulated.one_pile_table, options.seed)
        camera = partial(SimulatedCamera, table, played.moves, linger=4)
    pads = RecordedPads(played.edges, deal.pads_each * len(deal.players))
    referee(options, chosen, deal, camera, SeatedPads(pads, deal.seats), live=False)


def remembered(options: Namespace) -> Preferences:
    """What the last set-up chose, unless the command line says otherwise."""
    chosen = preferences.load(notice)
    if options.game and options.game.casefold() != chosen.game:
        chosen = chosen.changed({"game": options.game, "deck": "", "rules": []})
    return chosen.changed(
        {"view": options.view or chosen.view, "rules": options.set or chosen.rules}
    )


def in_real_time(options: Namespace, chosen: Preferences) -> None:
    game, set_up = game_called(chosen.game), options.set_up
    people = len(names_for(game, options.players))
    players = Players(options.seed, people)
    if mat := dealing.mat_for(game, chosen, people):
        players = SlamPlayers(options.seed, mat)
    if mat or any(player.pad >= people for player in chosen.players):
        chosen = seated(chosen, (0, 2) if mat and "pile_pads=on" in chosen.rules else range(people))
    mode = partial(
        RunMode, simulated=True, remembered=set_up, resumable=set_up,
        open_link=open_link if set_up else None,
    )  # fmt: skip
    with (
        closing(Devices(notice, forgiving=False)) as devices,
        running(options, devices, chosen, mode, players.watch) as host,
    ):
        devices.use_pads(SeatedPads(players, ()))
        devices.begin(players.camera, WatchConfig())
        if set_up:
            host.open()
        else:
            host.deal()


def taught_deck() -> str:
    """Teach the simulated deck unless it is stored whole, and return its name."""
    with suppress(BadInputError):  # it has not been taught, or is damaged
        if deck_file.load(catalog.DEMO).counts == deck.COUNTS:
            return catalog.DEMO
    deck_file.store(catalog.deck_path(catalog.DEMO), simulated.sandwich_deck())
    return catalog.DEMO
