"""Splits a script's line into words, whichever quotes an editor or a language gave it."""

import re

from slapref.core.errors import BadInputError

# Curly, low, angle and corner quotes. Which of them opens and which closes depends on the language.
DOUBLE = '"\u201c\u201d\u201e\u201f\u00ab\u00bb\u300c\u300d\u300e\u300f\uff02'
APOSTROPHES = "'\u2018\u2019"
SINGLE = "\u201a\u201b\u2039\u203a"
END = r"(?![^\s,;\#])"
WORD = re.compile(
    rf"""
    "(?P<straight>(?:[^"]|"")*+)"{END}
    | [{DOUBLE}](?P<double>[^{DOUBLE}]*)[{DOUBLE}]{END}
    | [{APOSTROPHES}{SINGLE}](?P<single>.{{0,200}}?)[{APOSTROPHES}{SINGLE}]{END}
    | (?P<comment>\#.*)
    | (?P<bare>[^\s,;\#]+)
    """,
    re.VERBOSE,
)


class Quoted(str):
    """A word that was written in quotes."""


def quoted(word: str | None) -> str:
    if word is None:
        return "?"
    return word if re.fullmatch(r"[\w.=-]+", word) else '"' + word.replace('"', '""') + '"'


def words_of(line: str, in_title: bool = False) -> list[str]:
    """Return a line's words. A quote that has no partner is refused, except in a title."""
    line = re.sub(r"^(\s*\d+),(\d+)(?=[\s;])", r"\1.\2", line)  # a decimal comma
    words = []
    for match in WORD.finditer(line):
        if match["comment"]:
            break
        if (bare := match["bare"]) and not in_title and {bare[0], bare[-1]} & {*DOUBLE, *SINGLE}:
            raise BadInputError(
                f'the quote in {bare[:40]} has no partner. Write a name as "Cy Jr", with a space '
                "after it."
            )
        word = match[match.lastindex or 0].replace('""', '"').strip()
        words.append(word if bare else Quoted(word))
    return words
