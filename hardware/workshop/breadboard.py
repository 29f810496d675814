"""One pad's circuit on a breadboard, hole by hole."""

import cmath

from slapref.devices.pads.wiring import PAD_PINS, PICO_PINS
from workshop.circuit import GROUND, PARTS, RAIL, Part
from workshop.headers import GND, PI, PICO, V33
from workshop.sheets import BLUE, GREY, INK, RED, WHITE, Point, Svg

STEP = 52
COLUMNS = {"disc": 2, "clamp": 5, "pin": 8}  # each is five holes, joined inside the board
ROWS = {RAIL: 0, GROUND: 1, "a": 3, "b": 4, "c": 5, "d": 6, "e": 7}
# The row of a part's leg in a column, and the column of its leg in a rail.
LEGS = {
    "R1": ("a", 2), "R2": ("c", 0), "D1": ("a", 6), "D2": ("b", 4), "D3": ("d", 0),
    "C1": ("a", 8), "R3": ("b", 10), "R4": ("", 12),
}  # fmt: skip
BODIES = {"R": "#e8cf9f", "D": "#f0955a", "C": "#7fb2e5"}


def hole(column: int, row: str) -> Point:
    return 150 + column * STEP, 90 + ROWS[row] * STEP


def leg(part: Part, node: str) -> Point:
    row, column = LEGS[part.name]
    return hole(COLUMNS[node], row) if node in COLUMNS else hole(column, node)


def component(svg: Svg, part: Part) -> None:
    one, other = (complex(*leg(part, node)) for node in (part.one, part.other))
    along = cmath.rect(1, cmath.phase(other - one))
    middle = (one + other) / 2 + along * {"D1": -26, "D2": -26}.get(part.name, 0)

    def stroke(start: complex, end: complex, colour: str, width: float) -> None:
        svg.line((start.real, start.imag), (end.real, end.imag), colour=colour, width=width)

    stroke(one, other, "#555555", 3)
    stroke(middle - 11 * along, middle + 11 * along, BODIES[part.name[0]], 17)
    if part.name[0] == "D":
        stroke(middle + along * (10 - 7j), middle + along * (10 + 7j), INK, 5)
    if one.imag == other.imag:
        svg.text(middle.real, middle.imag + 22, f"{part.name} {part.label}", "middle")
    else:
        side = -1 if part.name == "D2" else 1
        for line, words in enumerate((part.name, part.label)):
            y = middle.imag - 8 + 16 * line + 8 * (part.name == "R3")
            svg.text(middle.real + 16 * side, y, words, "start" if side > 0 else "end", 13)


def wire(svg: Svg, colour: str, *points: Point) -> None:
    svg.line(*points, colour=colour, width=4)
    svg.circle(*points[0], 6, colour, None)


def breadboard() -> Svg:
    svg = Svg(1040, 650, "One piezo pad on a breadboard. The next goes ten columns along.")
    svg.box(165, 56, 13 * STEP + 20, 8 * STEP + 22, "#f7f6f1", GREY)
    for column in COLUMNS.values():
        svg.line(hole(column, "a"), hole(column, "e"), colour="#dfe9d8", width=26)
    for row, colour in ((RAIL, "#f6d5d3"), (GROUND, "#d3e2f4")):
        svg.line(hole(1, row), hole(13, row), colour=colour, width=20)
    for row in ROWS:
        svg.text(
            178, hole(0, row)[1], {RAIL: "+", GROUND: "-"}.get(row, row), "middle", colour=GREY
        )
        for column in range(1, 14):
            svg.circle(*hole(column, row), 4, "#b9b9b4", None)
    for column in range(1, 14):
        svg.text(hole(column, "e")[0] - 14, 480, str(column), "middle", 12, GREY)
    for part in PARTS.values():
        component(svg, part)
    for row, colour, what in ((RAIL, RED, V33), (GROUND, INK, GND)):
        start = hole(13, row)
        wire(svg, colour, start, (880, start[1]))
        pins = f"Pi pin {PI.index(what) + 1}, Pico pin {PICO.index(what) + 1}"
        svg.lines(888, start[1] - 9, what, pins)
    start = hole(COLUMNS["pin"], "e")
    wire(svg, BLUE, start, (start[0], 530), (700, 530))
    pins = f"Pi pin {PI.index(PAD_PINS[0]) + 1}, Pico pin {PICO.index(PICO_PINS[0]) + 1}"
    svg.text(708, 530, f"the pad's own pin. Pad 1: {pins}")
    svg.circle(80, 400, 48, "#d9b648")
    svg.circle(80, 400, 32, WHITE)
    svg.text(80, 392, "disc", "middle")
    start = hole(COLUMNS["disc"], "e")
    wire(svg, RED, start, (start[0], 530), (80, 530), (80, 414))
    wire(svg, INK, hole(1, GROUND), (170, 170), (80, 170), (80, 360))
    svg.lines(
        20,
        580,
        "A diode has a band. D1's is towards the + rail, D2's is away from the - rail, "
        "and D3's is towards the pin.",
        "R4 and the two supply wires are needed only once. Shaded holes are joined inside.",
        "In a rail, any hole will do. If the rails have a break half way along, bridge it.",
    )
    return svg
