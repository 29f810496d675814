"""Makes every picture, PDF and STL in hardware/, and the built-in deck; and checks the circuit.

Needs ngspice, OpenSCAD and `pip install -e '.[hardware]'`.
"""

import argparse
import shutil
from pathlib import Path

import cv2

from slapref.vision.decks import catalog, deck_file
from workshop import (
    assembly_pictures,
    breadboard,
    card_art,
    cardboard,
    deck_pages,
    mats,
    pin_pictures,
    schematic,
    solid_picture,
    solids,
    spice,
    trace_picture,
    view_picture,
)

ROOT = Path(__file__).parents[1]


def made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def draw(folder: Path) -> None:
    for picture in (
        pin_pictures.pi,
        pin_pictures.pico,
        breadboard.breadboard,
        assembly_pictures.pads,
        assembly_pictures.masts,
        view_picture.views,
        trace_picture.traces,
    ):
        (folder / f"{picture.__name__}.svg").write_text(str(picture()))
    schematic.write(folder / "schematic.svg")


def typeset(folder: Path, package: Path) -> None:
    deck_pages.write_faces(folder / "deck.pdf")
    deck_pages.write_backs(folder / "backs.pdf")
    mats.write_pile(folder / "mat.pdf")
    mats.write_slam(folder / "slam-mats.pdf")
    cardboard.write(folder / "cardboard.pdf")
    shutil.copy(folder / "deck.pdf", made(package / "web" / "static") / f"{catalog.PRINTED}.pdf")
    deck_file.store(package / "vision" / "decks" / catalog.PRINTED_FILE.name, card_art.as_taught())


def model(folder: Path, picture: Path) -> list[str]:
    meshes = {
        f"{name}-{part}": solids.make(name, part, folder / f"{name}-{part}.stl")
        for name, parts in solids.PARTS.items()
        for part in parts
    }
    cv2.imwrite(str(picture), solid_picture.sheet_of(meshes))
    for name, mesh in meshes.items():
        print(f"{name}: {mesh.volume * solids.PLA:.0f} g if solid")
    return [f"{name}: {flaw}" for name, mesh in meshes.items() for flaw in solids.flaws(mesh)]


def hit_the_circuit(netlist: Path) -> list[str]:
    netlist.write_text(spice.Hit(100).netlist())
    faults = []
    for trial, hits in (spice.MUST_BE_SAFE | spice.MUST_BE_UNSAFE).items():
        traces = [spice.simulate(hit) for hit in hits]
        least, most = min(t.pin.min() for t in traces), max(t.pin.max() for t in traces)
        print(f"{trial}: {least:.2f} to {most:.2f} V, in {len(hits)} runs")
        if all(trace.safe for trace in traces) != (trial in spice.MUST_BE_SAFE):
            faults.append(f"{trial}: the pin is on the wrong side of its limits")
    briefest = min(spice.simulate(hit).high_ms for hit in spice.SOFT)
    print(f"A soft hit reads high for at least {briefest:.2f} ms, in {len(spice.SOFT)} runs")
    return faults + ["a soft hit may be missed"] * (briefest < spice.LONG_ENOUGH_MS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=ROOT, help="default: the repository itself")
    root = parser.parse_args().into
    pictures = made(root / "hardware" / "pictures")
    draw(pictures)
    typeset(made(root / "hardware" / "print"), root / "pi_app" / "slapref")
    faults = model(made(root / "hardware" / "stl"), pictures / "parts.png")
    faults += hit_the_circuit(root / "hardware" / "pad.cir")
    if faults:
        raise SystemExit("\n".join(faults))


if __name__ == "__main__":
    main()
