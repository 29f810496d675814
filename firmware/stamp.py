"""The PIO program. Each pad has a state machine of its own, so no pin is served before another.

X counts down once in every 50 cycles, on every path: at 125 MHz that is a tick of 0.4 us. A change
of level queues 31 bits of X and the new level. The pin is then left alone for 6.6 ms, so that
ringing takes over 45 ms to fill the queue's 8 words, and a full queue drops the newest word.
"""

import rp2


@rp2.asm_pio(fifo_join=rp2.PIO.JOIN_RX)
def stamp() -> None:
    mov(x, invert(null))
    wait(1, gpio, 22)  # START_PIN: all eight set off in the same cycle

    wrap_target()
    label("low")
    jmp(x_dec, "still_low")[24]  # to the next line either way, so that wrapping costs no time
    label("still_low")
    jmp(pin, "rose")[24]
    wrap()

    label("rose")
    in_(x, 31)
    set(y, 1)
    in_(y, 1)
    push(noblock)
    mov(osr, invert(null))
    out(y, 14)[19]
    jmp(x_dec, "hold_high")[24]
    label("hold_high")
    jmp(x_dec, "held_high")[24]
    label("held_high")
    jmp(y_dec, "hold_high")[24]

    label("high")
    jmp(x_dec, "still_high")[24]
    label("still_high")
    jmp(pin, "high")[24]

    in_(x, 31)
    in_(null, 1)
    push(noblock)
    mov(osr, invert(null))
    out(y, 14)[19]  # a cycle short, which the last jump makes up
    jmp(x_dec, "hold_low")[24]
    label("hold_low")
    jmp(x_dec, "held_low")[24]
    label("held_low")
    jmp(y_dec, "hold_low")[24]
    jmp("low")
