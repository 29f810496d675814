"""The firmware's own PIO program, in an emulator."""

import random
from itertools import permutations

import pytest

from pico.pio import assembled, stamps

PINS = range(2, 10)
TICK_US = 0.4


def ringing(seed, start, end):
    """Changes of level: pulses of 30 to 300 us."""
    rng, changes = random.Random(seed), []
    while start < end:
        changes += [start, start + rng.randint(30, 300)]
        start = changes[-1] + rng.randint(30, 600)
    return tuple(changes)


def test_it_fits():
    assert len(assembled().assembled) <= 32


@pytest.mark.parametrize("phase", [0, 0.13, 0.27, 0.39])
def test_every_pair_of_pads_is_ordered_at_2_us(phase):
    for first, second in permutations(PINS, 2):
        ((early, _),) = stamps(first, (50 + phase,), 60)
        ((late, _),) = stamps(second, (52 + phase,), 60)
        assert late - early == 5


def test_no_pin_is_favoured_and_a_stamp_is_within_a_tick():
    late = set()
    for cycle in range(50):
        at = 20 + cycle / 125
        (((tick, _),),) = {tuple(stamps(pin, (at, at + 0.5), 25)) for pin in PINS}
        late.add(tick * TICK_US - at)
    assert max(late) - min(late) <= TICK_US
    assert max(map(abs, late)) < 1


@pytest.mark.soak
def test_every_pair_is_ordered_while_all_others_ring_and_no_queue_is_read_for_20_ms():
    """The state machines share nothing, so each pad's part in each race is emulated once."""
    for first, second in permutations(PINS, 2):
        starts = dict.fromkeys(PINS, 10) | {first: 1000, second: 1002}
        queues = {pin: stamps(pin, ringing(pin, t, 21_000), 21_000) for pin, t in starts.items()}
        for pin, queue in queues.items():
            assert 2 < len(queue) < 8
            assert queue[0][1] == 1
            assert abs(queue[0][0] * TICK_US - starts[pin]) < 1
        assert queues[second][0][0] - queues[first][0][0] == 5


def test_ringing_costs_no_ticks_so_pads_never_drift_apart():
    rung = stamps(2, (*ringing(1, 10, 14_000), 35_000), 35_010)
    assert len(rung) > 3
    assert rung[-1] == stamps(3, (35_000,), 35_010)[-1]


def test_a_button_is_stamped_going_down_and_coming_up():
    (down, high), (up, low) = stamps(2, (10, 11, 12, 8010, 8011, 8012), 8100)
    assert (high, low, up - down) == (1, 0, 20_000)


@pytest.mark.parametrize("counter", [3, 50, 2000, 17_000, 20_020])
def test_the_counter_wraps_without_losing_a_tick(counter):
    changes = (10, 8000, 15_000)
    usual, wrapped = stamps(2, changes, 15_010), stamps(2, changes, 15_010, counter)
    assert [(tick + counter + 1) % 2**31 for tick, _ in wrapped] == [tick for tick, _ in usual]
