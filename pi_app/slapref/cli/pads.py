"""`pads test`, `pads calibrate` and `pads flash`."""

import json
from argparse import Namespace
from contextlib import closing
from datetime import date
from functools import partial

from slapref.cli.output import notice, reader_has_gone, write
from slapref.core.clock import SECOND
from slapref.core.errors import BadInputError
from slapref.core.observations import PadFault
from slapref.devices.pads import calibrating, calibration, kinds, pico_port
from slapref.devices.pads.bench import Bench, Blow
from slapref.devices.pads.calibrating import in_ms
from slapref.devices.pads.calibration import Calibration, MeasuredPad
from slapref.devices.pads.edges import PadNews
from slapref.devices.pads.filter import SlapFilter
from slapref.devices.pads.wiring import MAX_PADS
from slapref.notation.words import trouble_line
from slapref.rules.deal import named

BAR = 30  # the most pulses that are drawn


def test(options: Namespace) -> None:
    kinds.must_need_no_page(options.pads)
    known = None if options.pins else calibration.load(kinds.kind_of(options.pads), notice)
    pins = options.pins or (known and known.pins) or None
    count = len(pins.split(",")) if pins and "," in pins else MAX_PADS
    owners = {seat.pad - 1: seat.player for seat in known.seats} if known else {}
    with closing(kinds.open_pads(options.pads, pins, min(count, MAX_PADS))) as pads:
        if pads.kind != kinds.RECORDING:
            notice("Hit the pads. Ctrl-C stops.")
        troubles = partial(show_troubles, SlapFilter(pads.device.piezos), options.json)
        for blow in Bench(pads.device, troubles).blows():
            show_blow(blow, owners, options.json)
            if reader_has_gone.is_set():
                return


def show_troubles(slaps: SlapFilter, as_json: bool, news: PadNews) -> None:
    for fault in slaps.hits(news):
        if isinstance(fault, PadFault):
            pad = None if fault.pad is None else fault.pad + 1
            fields = {"t": round(fault.t / SECOND, 6), "pad": pad, "trouble": fault.trouble}
            line = trouble_line(fault.trouble, f"Pad {pad}" if pad else None)
            write(json.dumps(fields) if as_json else line)


def show_blow(blow: Blow, owners: dict[int, str], as_json: bool) -> None:
    for pad, t in blow.firsts.items():
        after, ringing = in_ms(t - blow.edges[0].t), in_ms(blow.ringing(pad))
        if as_json:
            fields = {"t": round(t / SECOND, 6), "pad": pad + 1, "player": owners.get(pad)}
            fields |= {"after_ms": after, "pulses": blow.pulses(pad), "ringing_ms": ringing}
            write(json.dumps(fields))
        else:
            when = f"{after:+8.3f} ms" if pad != blow.edges[0].pad else f"{t / SECOND:8.3f} s "
            bar = "#" * min(BAR, blow.pulses(pad))
            write(f"{when}  pad {pad + 1} {owners.get(pad, ''):10} rang {ringing:5.1f} ms  {bar}")


def calibrate(options: Namespace) -> None:
    kinds.must_need_no_page(options.pads)
    players = named(options.players)
    if not 2 <= len(players) <= MAX_PADS:
        raise BadInputError(f"--players: name 2 to {MAX_PADS} players, one for each pad.")
    say = notice if options.json else write
    with closing(kinds.open_pads(options.pads, options.pins, len(players))) as pads:
        bench, seats = Bench(pads.device), list[MeasuredPad]()
        for player in players:
            seats.append(calibrating.take_seat(bench, player, seats, say))
        seats = calibrating.with_thumps(bench, seats, say)
        seats[1:] = [calibrating.with_fairness(bench, seats[0], seat, say) for seat in seats[1:]]
    tie_ms = calibrating.tie_window(seats, pads.tie_ms)
    if tie_ms > calibrating.WIDEST_TIE_MS:
        raise BadInputError(
            f"the pads fired up to {tie_ms:g} ms apart, so no race would be fair. "
            "Rest the ruler on both, tap its middle, and try again."
        )
    pins = ",".join(map(str, pads.wiring))
    found = Calibration(pads.kind, pins, date.today().isoformat(), tie_ms, seats)
    if pads.kind != kinds.RECORDING:
        calibration.store(found)
    write(found.json() if options.json else report(found))
    for seat in seats:
        for line in calibrating.advice(seat, tie_ms):
            say(line)


def report(found: Calibration) -> str:
    width = max(len(seat.player) for seat in found.seats)
    lines = [f"{'':{width}}  pad  ringing  crosstalk  thumps       bias    spread"]
    lines += [
        f"{seat.player:{width}}  {seat.pad:3}  {seat.ringing_ms:4.0f} ms  {seat.crosstalk:9.0%}  "
        f"{seat.thumps:6}  {seat.bias_ms:+6.2f} ms  {seat.spread_ms:5.2f} ms"
        for seat in found.seats
    ]
    lines.append(f"The tie window should be {found.tie_ms:g} ms.")
    if found.device != kinds.RECORDING:
        lines[-1] += " Games will use it, unless you --set tie_ms."
    return "\n".join(lines)


def flash(options: Namespace) -> None:
    port = pico_port.flash(pico_port.Port(options.port))
    done = f"The Pico at {port} is ready. Try it with `slapref pads test --pads pico`."
    write(json.dumps({"flashed": port}) if options.json else done)
