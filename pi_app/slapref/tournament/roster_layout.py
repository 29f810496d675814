"""Finds a sheet's heading row and its columns. Where it could be read in two ways, it asks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from string import ascii_uppercase

from slapref.core.errors import BadInputError
from slapref.protocol.desk_roster import Answer, Question
from slapref.tournament import roster_words as words
from slapref.tournament.roster_choices import Choices
from slapref.tournament.roster_file import Row
from slapref.tournament.roster_words import NAME_ROLES, is_only, mentions, role_of, squeezed

TITLE_ROWS, MOST_ANSWERS = 20, 8
LETTERS = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))]
NO_HEADING = Row(0, [])

Columns = dict[str, int]  # each role's place


@dataclass
class Layout:
    heading: Row
    body: list[Row]
    columns: Columns = field(default_factory=dict)
    kept: list[int] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    @property
    def places(self) -> list[int]:
        """The columns that hold anything."""
        rows = (self.heading, *self.body)
        return sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})

    def values(self, place: int) -> list[str]:
        return [row.at(place) for row in self.body if row.at(place)]

    def title(self, place: int) -> str:
        return self.heading.at(place)[:60] or f"Column {LETTERS[place]}"


def name_in(row: Row, columns: Columns) -> str:
    name, first, last = (row.at(columns.get(role)) for role in NAME_ROLES)
    return (name or f"{first} {last}").strip(",; ")


def known(row: Row) -> int:
    """Count a row's known headings, or none if it heads no list of names."""
    cells = [*row.filled[:1], *(cell for cell in row.filled[1:] if not words.is_answer(cell))]
    roles = {role_of(cell) for cell in cells if squeezed(cell) not in words.ALSO_NAMES}
    if roles & {"first", "last"}:
        roles = {*map(role_of, cells)}
    return len(roles - {""}) if roles & {*NAME_ROLES} else 0


def looks_like_heading(row: Row) -> bool:
    if len(row.filled) == 1:
        return is_only(words.NAME, row.filled[0])
    return any(
        mentions(words.NAME, cell) or role_of(cell) not in ("", *NAME_ROLES) for cell in row.filled
    )


def is_title_of(upper: Row, lower: Row, rows: list[Row]) -> bool:
    """Whether, of two rows with known headings, the upper is only a title."""
    if len(upper.filled) == len(lower.filled) == 1:
        says_more = mentions(words.NAME, lower.filled[0]) or upper.filled[0].endswith(("s", "S"))
        return says_more and rows.index(lower) == rows.index(upper) + 1
    all_known = all(map(role_of, lower.filled))
    narrower = len(upper.filled) < len(lower.filled)
    if known(lower) == known(upper):
        return narrower and (len(upper.filled) == 1 or upper.filled[0].endswith(":"))
    return known(lower) > known(upper) and (narrower or all_known or ":" in upper.filled[0])


def may_be_a_player(heading: Row, rows: list[Row]) -> bool:
    """Whether a heading such as "Player" may be only a cell in the middle of a list."""
    index = rows.index(heading)
    above = [row for row in rows[:index] if len(row.filled) >= len(heading.filled)]
    place = next(p for p, cell in enumerate(heading.cells) if role_of(cell) in NAME_ROLES)
    cells = [row.at(place) for row in rows[:index]]
    titled = any(role_of(cell) or mentions(words.TITLES, cell) for cell in cells)
    if len(above) == index == heading.number - 1 > 1 and not titled:
        return all(map(words.could_be_name, cells))  # as when a sheet is sorted, heading and all
    plain = re.search(rf"name|({words.PEOPLE})s", " ".join(heading.filled).casefold())
    if plain or known(heading) > 1 or not above or above[-1].number + 1 < heading.number:
        return False
    if len(heading.filled) > 1:
        return not above[-1].filled[0].endswith(":")
    below = [" " in row.filled[0] for row in rows[index + 1 :]][:1]
    unlike = len(above) == 1 and below != [" " in above[0].filled[0]]
    return not unlike and not any(mentions(words.TITLES, row.filled[0]) for row in above)


def which_heading(rows: Sequence[Row], text: str = "Which row has the headings?") -> Question:
    answers: list[Answer] = [
        {
            "label": f"Row {row.number}: {', '.join(row.filled)[:60]}",
            "choices": {"heading": str(row.number)},
        }
        for row in rows
    ]
    answers.append({"label": "There is no heading", "choices": {"heading": "none"}})
    return {"text": text, "answers": answers}


def bare_list_heading(rows: list[Row]) -> tuple[Row, Question | None]:
    """Return the title or heading, if any, of one column that has no known heading."""
    top, *rest = (row.filled[0] for row in rows)
    rest = [cell for cell in rest if not words.is_sum(cell)]
    gaps = [below for above, below in pairwise(rows) if below.number > above.number + 1]
    apart = len(rest) > 1 and gaps == [rows[1]]
    if looks_like_heading(rows[0]) or role_of(top) not in ("", *NAME_ROLES):
        return rows[0], None
    if apart and mentions(words.TITLES, top):
        return rows[0], None

    def odd(cell: str) -> bool:
        named = mentions(f"{words.NAME}|{words.TITLES}", cell) and cell[0].isalnum()
        return named or words.is_label(cell) or cell.endswith("?")

    # An unknown heading is most often one word, above names of two.
    shorter = len(rest) > 1 and " " not in top and all(" " in cell for cell in rest)
    if apart or shorter or (odd(top) and sum(map(odd, rest)) < len(rest) / 2):
        return NO_HEADING, which_heading(rows[:1], f"Is {top[:60]!r} a heading, or a player?")
    return NO_HEADING, None


def found_heading(rows: list[Row]) -> tuple[Row, Question | None]:
    top = rows[:TITLE_ROWS]
    if candidates := [row for row in top if known(row)]:
        best = candidates[0]
        for row in candidates[1:]:
            best = row if is_title_of(best, row, top) else best
        if rivals := [row for row in candidates if known(row) > known(best)]:
            return best, which_heading([best, *rivals])
        below = [row for row in top if row.number > best.number][:1]
        if len(best.filled) == 1 and any(r.filled[1:] and looks_like_heading(r) for r in below):
            return below[0], which_heading([*below, best])
        if may_be_a_player(best, top):
            return top[0], which_heading([top[0], best])
        return best, None
    if all(len(row.filled) == 1 for row in rows):
        return bare_list_heading(rows) if rows else (NO_HEADING, None)
    wide = [row for row in top if len(row.filled) > 1] or top
    if headings := [row for row in wide[:3] if looks_like_heading(row)]:
        best = max(headings, key=lambda row: sum(map(bool, map(role_of, row.filled))))
        return best, None if best is wide[0] else which_heading(wide[:3])
    return NO_HEADING, which_heading(wide[:2])


def holds_names(values: list[str]) -> bool:
    """Whether most of these cells could be names, and of different people."""
    return len({cell for cell in values if words.could_be_name(cell)}) > len(values) / 2


def part_of_name(heading: str) -> str:
    """Return which part of a name a heading speaks of, if any."""
    role = role_of(heading)
    if role in ("first", "last"):
        return role
    about = role == "name" or mentions(words.NAME, heading)
    if not about and not (
        mentions(words.PLAYER, heading) and is_only(f"{words.PLAYER}|{words.FILLER}", heading)
    ):
        return ""
    first = mentions("first(name)?|given|forename|christian|vorname", heading)
    last = mentions("last(name)?|family|surname|nachname", heading)
    return "name" if first == last else "first" if first else "last"


def whose(heading: str) -> str:
    """Return the words of a name's heading that say whose it is."""
    usual = f"{words.NAME}|{words.FILLER}|first|given|christian|last|family|display"
    if role_of(heading) in ("first", "last") and not re.search(r"(?i)\(|player", heading):
        return ""
    said = [word for word in words.words(heading) if not re.fullmatch(usual, word)]
    return " ".join(said) if role_of(heading) != "name" or " " in heading else ""


def name_sources(layout: Layout) -> list[Columns]:
    """Return each column of names, or pair of columns, that the headings speak of."""
    groups: dict[tuple[str, int], Columns] = {}
    for place, heading in enumerate(layout.heading.cells):
        if (part := part_of_name(heading)) and layout.values(place):
            owner = whose(heading)
            turn = sum(part in group for (other, _), group in groups.items() if other == owner)
            groups.setdefault((owner, turn), {})[part] = place
    for group in groups.values():
        missing = {"first", "last"} - {*group}
        if "name" in group and len(missing) == 1:  # as in "Vorname;Name" and "Name,Surname"
            half = next(place for part, place in group.items() if part != "name")
            if not all(row.at(half) in name_in(row, group).split() for row in layout.body):
                group[missing.pop()] = group.pop("name")
    return list(groups.values())


def headings_of(layout: Layout, source: Columns) -> list[str]:
    return [layout.heading.at(place) for place in source.values()]


def names_of(layout: Layout, source: Columns) -> list[str]:
    return [name for row in layout.body if (name := name_in(row, source))]


def agree(layout: Layout, one: Columns, other: Columns) -> bool:
    """Whether two sources name the same people, if one of them more shortly."""
    pairs = (
        [{*words.words(name_in(row, source))} for source in (one, other)] for row in layout.body
    )
    return all(a <= b or b <= a for a, b in pairs)


def are_family(layout: Layout, one: Columns, other: Columns) -> bool:
    """Whether two sources mostly share a surname, as parents and children do."""
    ends = ([name_in(row, source).split()[-1:] for source in (one, other)] for row in layout.body)
    return sum(bool(a) and a == b for a, b in ends) > len(layout.body) / 2


def found_names(layout: Layout) -> tuple[Columns, list[Columns]]:
    """Return the likeliest columns of names, and all the likely ones unless that is sure."""

    def says(pattern: str, source: Columns) -> bool:
        return any(mentions(pattern, heading) for heading in headings_of(layout, source))

    def is_known(source: Columns) -> bool:
        return all(role_of(heading) in NAME_ROLES for heading in headings_of(layout, source))

    sources = name_sources(layout)
    ours = [source for source in sources if not says(words.SOMEBODY_ELSE, source)]
    likely = [
        source
        for source in ours
        if is_known(source)
        or says(words.PLAYER, source)
        or not any(map(whose, headings_of(layout, source)))
        or any(are_family(layout, source, other) for other in ours if is_known(other))
    ]
    # "Player" beside "Name" is most often a number.
    likely = [
        source
        for source in likely
        if holds_names(names_of(layout, source))
        or (says(words.NAME, source) and says(words.PLAYER, source))
    ] or sorted(likely, key=lambda source: not says(words.NAME, source))[:1]
    sure = [source for source in likely if is_known(source)]
    stated = [source for source in sure if says(words.PEOPLE, source) and says(words.NAME, source)]
    spoken_of = {place for source in sources for place in source.values()}
    unheaded: list[Columns] = [
        {"name": place}
        for place in layout.places
        if place not in spoken_of
        and not role_of(layout.heading.at(place))
        and holds_names(layout.values(place))
    ]
    if sure:
        best = max(stated or sure, key=lambda s: len("".join(names_of(layout, s))))
        rivals = [s for s in likely if not stated or says(words.PLAYER, s)]
        if known(layout.heading) == 1 and is_only(words.PEOPLE, *headings_of(layout, best)[:1]):
            # With no heading at all, "Ana,Player" is a player and her kind of ticket.
            kinds = sum(" " not in name for name in names_of(layout, best)) > len(layout.body) / 2
            rivals += [s for s in unheaded if kinds and s["name"] < min(best.values())]
        if all(agree(layout, best, rival) for rival in rivals):
            return best, []
        likely += [rival for rival in rivals if rival not in likely]
    else:
        likely += [source for source in [*ours, *sources, *unheaded] if source not in likely]
    likely.sort(key=lambda source: not says(words.PLAYER, source))
    likely = likely or [{"name": place} for place in layout.places]
    return likely[0], likely


def which_names(layout: Layout, sources: list[Columns]) -> Question:
    answers: list[Answer] = []
    for source in sources[:MOST_ANSWERS]:
        title = " and ".join(map(layout.title, source.values()))
        label = f"{title}: {', '.join(name[:40] for name in names_of(layout, source)[:2])}"
        answers.append({"label": label, "choices": {r: LETTERS[p] for r, p in source.items()}})
    return {"text": "Which column holds the players' names?", "answers": answers}


def place_of(layout: Layout, column: str) -> int:
    """Return the place of a column that is given by its letter or by its heading."""
    places = layout.places
    found = [place for place in places if LETTERS[place] == column] or [
        place
        for place in places
        if column.casefold() in (layout.heading.at(place).casefold(), LETTERS[place].casefold())
    ]
    if len(found) != 1:
        listed = ", ".join(f"{LETTERS[place]} ({layout.title(place)})" for place in places[:20])
        fault = "is more than one" if found else "is no"
        raise BadInputError(f"there {fault} column {column[:40]!r}. Give one of: {listed}.")
    return found[0]


def chosen_heading(rows: list[Row], choices: Choices) -> Row | None:
    if choices.heading == 0:
        return NO_HEADING
    if choices.heading:
        if found := [row for row in rows if row.number == choices.heading]:
            return found[0]
        raise BadInputError(f"row {choices.heading} is empty. Choose another for the headings.")
    named = {column.casefold() for column in choices.columns.values() if len(column) > 2} - {"none"}
    holding = (row for row in rows[:TITLE_ROWS] if named <= {*map(str.casefold, row.cells)})
    return next(holding, None) if named else None


def layout_of(rows: list[Row], choices: Choices) -> Layout:
    rows = [row for row in rows if row.number not in choices.skip]
    chosen = chosen_heading(rows, choices)
    heading, question = (chosen, None) if chosen else found_heading(rows)
    layout = Layout(heading, [row for row in rows if row.number > heading.number])
    layout.questions += [question] if question else []
    for place, cell in enumerate(heading.cells):
        role, named = role_of(cell), squeezed(cell).endswith("name")
        if role in ("seed", "rating", "club") and (named or role not in layout.columns):
            layout.columns[role] = place
    if len(about := [p for p in layout.places if words.is_consent_heading(heading.at(p))]) == 1:
        layout.columns["consent"] = about[0]
    given = {r: place_of(layout, c) for r, c in choices.columns.items() if c not in ("", "none")}
    layout.kept = sorted({place_of(layout, column) for column in choices.keep})
    filled = [place for place in layout.places if layout.values(place)]
    if not given.keys() & {*NAME_ROLES} and layout.body:
        lone = len(layout.places) == 1 and role_of(heading.at(filled[0])) in ("", *NAME_ROLES)
        names, likely = ({"name": filled[0]}, []) if lone else found_names(layout)
        given = names | given
        layout.questions += [which_names(layout, likely)] if likely else []
    taken = {*given.values(), *layout.kept}
    found = {r: p for r, p in layout.columns.items() if r not in choices.columns and p not in taken}
    layout.columns = found | given
    return layout
