"""The referee on a virtual clock."""

from slapref.core.clock import MS
from slapref.core.observations import CAMERA, PADS, Back, Clear, Flip, Hit, Slap, Timeout, Wait
from slapref.referee.pad_map import pad_map, usual_pads
from slapref.referee.referee import MatchState, Referee
from slapref.rules.deal import even_deal
from slapref.rules.games import SLAMWICH
from slapref.rules.settings import Settings


class Bench:
    def __init__(self, live_since=None, players="ABCDE"):
        deal = even_deal(SLAMWICH, players, Settings())
        self.observations, self.announced, self.now, self.stuck = [], [], 0, False
        self.referee = Referee(
            MatchState.dealt(deal), pad_map(deal, usual_pads(deal)), live_since, True
        )

    def tell(self, observation):
        source = PADS if isinstance(observation, Hit) else CAMERA
        self.referee.receive(source, [observation.at(observation.t * MS)], 0)

    def run_to(self, ms):
        while self.now < ms * MS:
            self.now += MS
            self.referee.receive(PADS, [], self.now)
            if not self.stuck:
                self.referee.receive(CAMERA, [], self.now)
            judged = self.referee.advance(self.now)
            self.observations += judged.observations
            self.announced += [(self.now // MS, call.kind) for call in judged.calls]

    @property
    def table(self):
        return self.referee.state.rules.table


def test_a_pile_is_awarded_as_the_tie_window_closes():
    bench = Bench()
    bench.tell(Flip(100, "thief"))
    bench.tell(Hit(500, 1))
    bench.run_to(600)
    assert bench.announced == [(504, "pile")]


def test_a_slap_waits_for_the_card_before_it():
    bench = Bench()
    bench.run_to(100)
    bench.stuck = True
    bench.tell(Hit(300, 1))
    bench.run_to(700)
    assert bench.announced == []
    bench.tell(Flip(101, "thief"))
    bench.stuck = False
    bench.run_to(710)
    assert bench.announced == [(701, "pile")]


def test_a_stuck_camera_holds_a_call_for_half_a_second_and_costs_no_card():
    bench = Bench()
    bench.tell(Flip(50, "egg"))
    bench.run_to(100)
    bench.stuck = True
    bench.tell(Hit(300, 1))
    bench.run_to(900)
    assert bench.announced == [(800, "timeout"), (800, "ask")]
    bench.tell(Flip(101, "egg"))
    bench.stuck = False
    bench.run_to(910)
    assert [e for e in bench.observations if not isinstance(e, Wait)][1:] == [
        Timeout(100 * MS, CAMERA), Slap(300 * MS, 1), Flip(900 * MS, "egg"), Back(900 * MS, CAMERA),
    ]  # fmt: skip


def test_a_dead_camera_is_announced_once():
    bench = Bench()
    bench.stuck = True
    bench.run_to(12_000)
    assert bench.announced == [(5000, "timeout")]


def test_in_a_recording_the_first_cards_are_the_leftovers():
    bench = Bench(players="ABCD")
    for t, card in enumerate(["a", "b", "c", "d"], 1):
        bench.tell(Flip(t, card))
    bench.run_to(9)
    table = bench.table
    assert (table.pile, table.hands) == (("a", "b", "c", "d"), (12, 13, 13, 13))


def test_a_pile_in_the_first_frame_is_all_the_leftovers():
    bench = Bench(players="ABCD")
    bench.tell(Flip(0, "a"))
    bench.tell(Flip(5, "b"))
    bench.run_to(9)
    assert bench.table.pile == (None, None, "a", "b")


def test_at_a_live_table_nothing_counts_until_the_leader_starts_play():
    bench = Bench(0, "ABCD")
    before = [Flip(1, "thief"), Hit(2, 1), Clear(3), Flip(4, "a"), Flip(5, "b")]
    for observation in [*before, Hit(10, 0), Flip(30, "c")]:
        bench.tell(observation)
    bench.run_to(900)
    table = bench.table
    assert (table.pile, table.hands) == ((None, None, "b", "c"), (12, 13, 13, 13))
    assert (bench.observations[-1], bench.announced) == (Flip(20 * MS, "c"), [])


def flipped_from(*sides):
    bench, learnt = Bench(players="AB"), [90, 175, 0, 170, 10, 190, 350, 185, 5]
    for number, side in enumerate([*learnt, *sides]):
        bench.tell(Flip(10 * number + 1, f"food-{number}", bearing=side))
    bench.run_to(200)
    return [kind for _, kind in bench.announced], bench.table.hands


def test_a_hand_from_another_seat_s_side_is_a_flip_out_of_turn():
    assert flipped_from(5) == (["out-of-turn"], (23, 22))


def test_a_hand_from_nobody_s_side_is_the_player_on_turn():
    assert flipped_from(280) == flipped_from(None) == ([], (22, 23))
