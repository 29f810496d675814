"""What a taught deck holds. Dealing asks, and need not wait for its pictures to be decoded."""

import json
import zipfile
from contextlib import suppress

from slapref.rules.games import slamwich_card
from slapref.vision.decks import deck_file


def kinds_and_counts(name: str) -> tuple[set[str], dict[str, int]]:
    with suppress(Exception), zipfile.ZipFile(deck_file.file_of(name)) as archive:
        small = sum(entry.file_size for entry in archive.infolist()) <= deck_file.MAX_MB * 1_000_000
        if small and archive.testzip() is None:
            deck = json.loads(archive.read("deck.json"))
            kinds = {slamwich_card(entry["kind"]) for entry in deck["pictures"]}
            counts = {slamwich_card(k): range(100)[n] for k, n in deck.get("counts", {}).items()}
            if kinds and deck["format"] <= deck_file.FORMAT:
                return kinds, counts
    loaded = deck_file.load(name)  # which says what is wrong with it
    return {lesson.kind for lesson in loaded.lessons}, loaded.counts
