import pytest

from notation import ruled
from slapref.core.errors import BadInputError


def slapped(game, cards, rules=""):
    """What C's slap at the last of these cards earns."""
    flips = [f"{n} flip {card}" for n, card in enumerate(cards.split(), 1)]
    lines = [f"{len(flips)}.4 slap C"]
    last = ruled(" | ".join(flips + lines), rules=rules, game=game).lines[-2]
    return last["reason"] if last["call"] in ("pile", "ask") else last["call"]


@pytest.mark.parametrize(
    ("game", "cards", "reason"),
    [
        ("ratscrew", "7H 7C", "double"),
        ("ratscrew", "7H 2H 7C", "sandwich"),
        ("ratscrew", "7H 8H", "slip-slap"),
        ("ratscrew", "JH 3C", "challenge"),
        ("ratscrew", "JH JC", "double"),
        ("slapjack", "2H JC", "jack"),
        ("slapjack", "2H 2C", "slip-slap"),
        ("snap", "QH 3C 3D", "double"),
        ("snap", "3C QH 3D", "slip-slap"),
        ("snap", "3C ?", "unread-card"),
    ],
)
def test_what_each_game_slaps(game, cards, reason):
    assert slapped(game, cards) == reason


@pytest.mark.parametrize(
    ("rule", "reason", "good", "bad"),
    [
        ("top_bottom", "top-bottom", ["5 2 9 5", "5 2 9 3 7 8 5"], ["5", "2 5 9 3 5"]),
        ("marriage", "marriage", ["K Q", "Q K"], ["K J", "K 2 Q"]),
        ("tens", "tens", ["7 3", "9 A"], ["7 4", "10 K", "7 2 3"]),
        ("runs", "run", ["3 4 5 6", "9 8 7 6", "Q K A 2"], ["4 5 6", "3 4 5 4", "3 4 JOKER 6"]),
        ("jokers", "joker", ["2 JOKER"], ["JOKER 2"]),
    ],
)
def test_house_patterns(rule, reason, good, bad):
    assert {slapped("snap", cards, f"{rule}=on") for cards in good} == {reason}
    assert {slapped("snap", cards, f"{rule}=on") for cards in bad} == {"slip-slap"}
    assert {slapped("snap", cards) for cards in good} == {"slip-slap"}


@pytest.mark.parametrize(
    ("game", "own", "cards", "reason"),
    [
        ("slamwich", "bacon/egg", "egg bacon", "bacon-on-egg"),
        ("slamwich", "bacon/egg", "bacon egg", "slip-slap"),
        ("slamwich", "Bacon/any/egg", "egg jam bacon", "bacon-on-any-on-egg"),
        ("slamwich", "jam/muncher", "muncher-3 jam", "jam-on-muncher"),
        ("ratscrew", "6/9 slap_on=q/7", "9H 6C", "6-on-9"),
        ("beggar", "q/7", "7H QC", "q-on-7"),
    ],
)
def test_a_pattern_of_your_own(game, own, cards, reason):
    assert slapped(game, cards, f"slap_on={own}") == reason


@pytest.mark.parametrize("own", ["any/7", "2/3/4/5/6", "2//3", "7h/2", "bacon/egg"])
def test_a_bad_pattern(own):
    with pytest.raises(BadInputError):
        slapped("snap", "2", f"slap_on={own}")
