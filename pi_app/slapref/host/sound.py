"""The page's side of the voice: who speaks, how loudly, and what a page that speaks must say."""

from slapref.devices.sound.chimes import Chime
from slapref.host.outputs import Outputs
from slapref.host.set_up import SetUp
from slapref.protocol.commands import ChooseSpeaker, OfSound, Say, SetVolume, Speak
from slapref.protocol.views import SoundView


def obey(command: OfSound, outputs: Outputs, set_up: SetUp) -> None:
    if not (speakers := outputs.voice):
        return
    match command:
        case Speak(leaving=False):
            speakers.give_to(command.tab)
        case Speak() if command.tab == speakers.tab:
            speakers.give_to(None)
        case Say():
            speakers.say(command.text, Chime.GOOD)
        case SetVolume(volume=volume, muted=muted):
            speakers.set_volume(volume, muted)
            set_up.remember({"volume": volume, "muted": muted})
        case ChooseSpeaker(speaker=speaker):
            set_up.remember({"speaker": speaker})
            speakers.choose(speaker)


def view(outputs: Outputs) -> SoundView | None:
    if not (speakers := outputs.voice):
        return None
    return SoundView(
        tab=speakers.tab,
        lines=speakers.lines,
        cut=speakers.cut_at,
        sound_cards=speakers.sound_cards,
        in_use=speakers.in_use,
    )
