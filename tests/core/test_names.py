"""Names and reasons in any script, wherever they are typed or stored."""

import json

import pytest

from slapref.core.errors import BadInputError
from slapref.core.names import deck_name
from slapref.host import preferences
from slapref.protocol.preferences import Preferences
from slapref.storage.record.verifying import printable
from slapref.tournament.checks import checked_name, checked_reason


@pytest.mark.parametrize("text", ["Mum\u2019s deck", "हिन्दी", "گل\u200cگلی", "👩\u200d🔬"])
def test_any_script_is_kept_as_it_is(text):
    for check in (deck_name, checked_name, checked_reason, printable):
        assert check(text) == text
    assert Preferences().changed({"deck": text}).deck == text


@pytest.mark.parametrize("text", ["a\x1b[2J", "a\udcff"])
def test_controls_and_undecoded_bytes_are_refused(text):
    for check in (deck_name, checked_name, checked_reason):
        with pytest.raises(BadInputError):
            check(text)


def loaded(home, data):
    home.mkdir(parents=True, exist_ok=True)
    preferences.path().write_bytes(data)
    return preferences.load((warnings := []).append), warnings


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_editors_save_them(home, encoding):
    text = json.dumps({"format": 1, "players": [{"name": "Zoë", "pad": 0}]}, ensure_ascii=False)
    chosen, warnings = loaded(home, text.encode(encoding))
    assert (chosen.players[0].name, warnings) == ("Zoë", [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{\n"format": 1,}', "line 2 is not JSON"),
        (b'{"format": 1, "volume": null}', "no setting for volume"),
        (b'{"volume": 3}', '"format": 1'),
    ],
)
def test_spoilt_settings_name_the_cause(home, data, cause):
    chosen, (warning,) = loaded(home, data)
    assert (chosen, cause in warning) == (Preferences(), True)
