"""What the words in a roster's cells mean: headings, sums, numbers, yes and no."""

import re

from slapref.core.errors import BadInputError

PEOPLE = "player|participant|entrant|competitor|student|pupil|member|spieler|joueur|jugador"
# Headings that are taken without a question, with their spaces and brackets removed.
HEADINGS = {
    "name": rf"(({PEOPLE})s?)?(full|display)?(names?)?|nom|nombre|naam",
    "first": r"(player)?(first|given|fore|christian)(names?)?|vorname|prénom|voornaam",
    "last": r"(player)?(last|family|sur)(names?)?|nachname|apellidos?|achternaam",
    "seed": r"seed(ing|no|number)?|rank(ing)?",
    "rating": r"(elo)?(rating)?|rtg",
    "club": r"(club|team|school)(name)?|verein",
}
NAME_ROLES = ("name", "first", "last")
OTHER_HEADINGS = (
    "e?mail(address)?|phone|id|no|nr|number|age|score|points|country|city|notes?|date|time(stamp)?"
    "|class|year|grade|form|house|table|board|group|division|category|section|status|type|consent"
    "|town|nickname"
)
ALSO_NAMES = ("christian", "given", "sur", "fore")  # headings only beside the name's other half

# The rest are whole words, which may be anywhere in a cell.
NAME = (
    r"(full|first|last|sur|fore|vor|nach)?names?\d*|noms?|nombres?|naam|nome|navn|namn|nimi|nafn"
    "|imię|nazwisko|jméno|meno|név|nume|isim|ad\u0131|nama|jina|enw|ainm|vārds|vardas|tên|όνομα|имя|фио"
    "|soyad\u0131?|фамилия|прізвище|ім|име|שם|الاسم|اسم|نام|नाम|ชื่อ|姓名|名字|名前|氏名|이름|성명"
)
PLAYER = (
    rf"({PEOPLE}|attendee|child|kid|son|daughter|guest|camper|scout|cub|learner|athlete|gamer"
    "|contestant|registrant|junior|enfant|élève|niño|niña|alumno|teilnehmer|schüler|kind|kinder)(s|es|ren)?"
    "|who|playing|entries|игроки?|участники?"
)
SOMEBODY_ELSE = (
    "(parent|guardian|carer|mother|father|mum|mom|dad|adult|buyer|purchaser|payer|billing|booker"
    "|teacher|coach|contact|emergency|sibling|partner|opponent|team|club|school|event|user|nick"
    "|middle|preferred)s?"
)
FILLER = r"s|of|the|your|what|is|full|please|enter|required|and|or|de|du|des|l|\d+"
SUMS = "(grand|sub)?totals?|averages?|avg|median|maximum|minimum|possible|points|score|summe|gesamt"
BESIDE_SUMS = r"grand|sub|max|min|mean|marks|class|of|out|number|players|entries|\d+"
LABELS = (
    rf"{PLAYER}|{NAME}|test|example|sample|bye|tb[acd]|none|unknown|anonymous|reserves?|wait(ing)?"
    r"|list|late|boys|girls|seniors?|adults?|year|class|grade|group|table|division|under|over|page"
    r"|of|end|sum|count|mean|marks|u?\d+[a-z]?"
)
TITLES = (
    r"cup|tournament|championships?|league|open|club|school|class|roster|list|sign|entries"
    rf"|event|slam|slamwich|slap|({PEOPLE})s|\d+\w*"
)
GIVEN_TOO = "junior|son|scout|kind|child|page|guest|marks|player"  # real people's names
YES = r"(yes|y|true|1|x|ja|oui|s[ií]|tak|да|ok|given|(i )?(agreed?|consent|accept))\b|[✓✔☑]"
NO = r"(no|n|false|0|nein|non|nee|nie|нет)\b"
NO_NUMBER = ("", "-", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "none", "unrated", "unseeded")


def words(cell: str) -> list[str]:
    return re.findall(r"[^\W_]+[\u0900-\u0e7f]*", cell[:200].casefold())


def mentions(pattern: str, cell: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in words(cell))


def is_only(pattern: str, cell: str) -> bool:
    return bool(words(cell)) and all(re.fullmatch(pattern, word) for word in words(cell))


def squeezed(cell: str) -> str:
    return re.sub(r"\(.*\)|['\u2019]s\b|[\W_]", "", cell[:60].casefold())


def role_of(cell: str) -> str:
    """Return what a known heading stands for, "other" if it is not needed, or else nothing."""
    word, roles = squeezed(cell), HEADINGS | {"other": OTHER_HEADINGS}
    return next((role for role, spelt in roles.items() if word and re.fullmatch(spelt, word)), "")


def is_sum(cell: str) -> bool:
    return mentions(SUMS, cell) and is_only(f"{SUMS}|{BESIDE_SUMS}", cell)


def is_answer(cell: str) -> bool:
    return cell.casefold() in ("yes", "no", "y", "n", "true", "false", "x", "maybe")


def is_label(cell: str) -> bool:
    """Whether a cell reads as a sentence, an address, or a label such as "Year 5"."""
    said = cell.split()
    sentence = len(said) > 3 and said[0][0].isupper() and said[-1][0].islower()
    if sentence or re.search(
        r"^[\w ]+(:( |$)|:?[;|]\w)|\w@\w+\.|\.(com|org|net)\b|^(www\.|https?:|#|\d+ )", cell
    ):
        return True
    return is_only(LABELS, cell) and not is_only(GIVEN_TOO, cell)


def could_be_name(cell: str) -> bool:
    plain = not re.search(r"[\d@:/?]", cell) and not is_answer(cell)
    return plain and any(letter.isalpha() for letter in cell)


def is_consent_heading(cell: str) -> bool:
    about = squeezed(cell) == "consent" or mentions("publish|published|publication", cell)
    return about and not mentions("not|no|don|out|withhold|never", cell)


def consent(cell: str) -> bool | None:
    """Return whether a cell gives consent, or None if it says neither yes nor no."""
    if not cell or re.match(f"(?i){NO}", cell) or mentions("not|don", cell):
        return False
    return True if re.match(f"(?i){YES}", cell) and not mentions("but|only|except", cell) else None


def number(what: str, text: str) -> float | None:
    if text.casefold() in NO_NUMBER:
        return None
    plain = re.sub(r"[\s'\u2019#]", "", text).replace("\u2212", "-")
    # No rating has three decimals, so 1,850 and 1.850 are both thousands.
    plain = re.sub(r"^([1-9]\d{0,2})[.,](\d{3})(?=$|[.,])", r"\1\2", plain).replace(",", ".")
    if not re.fullmatch(r"[-+]?[0-9]{1,9}(\.[0-9]{0,20})?([eE]\+?0?[0-9])?", plain):
        raise BadInputError(f"the {what} {text[:40]!r} is no number. Give one, or leave it empty.")
    return float(plain)


def is_garbled(text: str) -> bool:
    """Whether text that was read as Windows-1252 shows signs of another encoding."""
    odd = r"[\x80-\x9f\xa1-\xb3\xb5\xb6\xb8-\xbf\xd7\xf7€ƒ†‡‰™\u02dc\u02c6\u201a\u2039\u203a]"
    return bool(
        re.search(rf"{odd}|[a-z][\xc0-\xdeŠŒŽŸ]|[\xc0-\xff]{{4}}|\b[\xc0-\xff]{{3}}\b", text)
    )
