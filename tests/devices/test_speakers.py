import wave
from array import array
from unittest.mock import Mock

from slapref.core.clock import SECOND
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.speakers import Speakers
from slapref.devices.sound.voice import at_volume


def speakers():
    voice, now = Mock(is_heard=False, trouble="there is no speaker."), [SECOND]
    return Speakers(voice, lambda: now[0]), voice, now


def test_exactly_one_device_speaks():
    chosen, voice, now = speakers()
    chosen.say("One.")
    assert chosen.trouble
    chosen.give_to(7)
    chosen.say("Stop Thief!", Chime.GOOD)
    assert [(line.text, line.chime) for line in chosen.lines] == [("thief!", "GOOD")]
    assert (chosen.trouble, chosen.is_heard) == ("", True)
    now[0] += 1
    chosen.give_to(None)
    chosen.say("Three.")
    assert [call.args[0] for call in voice.say.call_args_list] == ["One.", "Three."]
    assert not chosen.lines


def test_a_page_drops_lines_as_the_computer_does():
    chosen, _, now = speakers()
    chosen.give_to(7)
    for second in range(1, 7):
        now[0] = second * SECOND
        chosen.say(f"at {second}")
    assert [line.number for line in chosen.lines] == [3, 4, 5, 6]
    chosen.cut(4 * SECOND)
    now[0] = 10 * SECOND
    assert ([line.number for line in chosen.lines], chosen.cut_at) == ([5, 6], 3)


def test_mute_silences_both():
    chosen, voice, _ = speakers()
    chosen.set_volume(40, muted=True)
    chosen.say("One.")
    chosen.give_to(7)
    chosen.say("Two.")
    assert (voice.say.called, chosen.lines, voice.volume) == (False, [], 40)


def test_half_the_volume_is_a_quarter_of_the_amplitude(tmp_path):
    def samples(path):
        with wave.open(str(path)) as sound:
            return array("h", sound.readframes(sound.getnframes()))

    Chime.GO.save(loud := tmp_path / "GO.wav")
    quiet = samples(at_volume(loud, 50))
    assert (len(quiet), max(quiet)) == (len(samples(loud)), max(samples(loud)) // 4)
