"""The way to the page, in words that a voice says clearly."""

import re


def spelt(text: str) -> str:
    """Spell out punctuation and digits, with a pause after every three or four."""

    def digits(number: re.Match[str]) -> str:
        size = 3 if len(number[0]) % 3 == 0 and len(number[0]) < 12 else 4
        groups = (number[0][at : at + size] for at in range(0, len(number[0]), size))
        return f" {', '.join(' '.join(group) for group in groups)} "

    for mark, word in ((".", ", dot "), (":", ", colon "), ("-", " dash ")):
        text = text.replace(mark, word)
    return " ".join(re.sub(r"[0-9]+", digits, text).split()).replace(" ,", ",")


def joining(name: str, password: str) -> str:
    return f"Join the Wi-Fi called {spelt(name)}. Its password is {spelt(password)}."


def opening(hosts: list[str], port: int, pin: str) -> str:
    places = ". Or ".join(spelt(f"{host}:{port}") for host in hosts)
    return f"Open {places}. The pin is {spelt(pin)}."  # in capitals, it would be spelt out
