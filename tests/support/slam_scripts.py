"""Short scripts of Slam. Players are A to D; a state is their hands and then the centre."""

from notation import ruled

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]


def slam(play, hands="26 26", rules=""):
    return ruled(play, hands, rules, game="slam")


def held(game):
    *counts, turn = game.state
    assert turn is None
    return tuple(counts)


def run(cards, player="A", pile=1, t=2):
    """So many cards, climbing from the ace that lies on the pile."""
    return "".join(f"{t} play {player} {pile} {RANKS[(n + 1) % 13]} |" for n in range(cards))


def taken(game):
    return [(line["player"], line["pile"]) for line in game.lines if line["call"] == "pile"]


# A goes out at 5 s, on a 3. Pile 1 then has 16 cards, and pile 2 has one.
NEARLY = "1 spit AS 9H |" + run(14)
OUT = NEARLY + "5 play A 1 3 |"
# The piles have 16, 3 and 1 cards, and the players hold 18, 31 and 33.
OUT_OF_THREE = "1 spit AS AH AD |" + run(2, "B", 2) + run(15, t=5)
THREE = "34 34 34"
# A, with two cards and no stock, plays both on pile 2.
SHORT = "1 spit - AH |" + run(2, pile=2, t=5)
# With 16 cards each, the stocks are empty. B has played one card more.
NO_STOCK = "1 spit AS AH |" + run(1) + run(2, "B", 2) + "5 stuck |"
