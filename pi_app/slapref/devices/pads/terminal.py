"""Reads keys from the terminal as they are typed, which Windows does in a way of its own."""

import sys

if sys.platform == "win32":
    import msvcrt

    class Terminal:
        def typed(self) -> str:
            keys = ""
            while msvcrt.kbhit():
                key = msvcrt.getwch()
                if key in "\x00\xe0":  # an arrow or a function key, whose second half is a letter
                    msvcrt.getwch()
                keys += key
            return keys

        def fileno(self) -> int | None:
            return None

        def close(self) -> None:
            pass

else:
    import os
    import select
    import termios
    import tty

    class Terminal:
        def __init__(self) -> None:
            self._file = sys.stdin.fileno()
            self._modes = termios.tcgetattr(self._file)
            tty.setcbreak(self._file)

        def typed(self) -> str:
            if not select.select([self._file], [], [], 0)[0]:
                return ""
            if not (keys := os.read(self._file, 4096)):  # the terminal has gone
                raise KeyboardInterrupt
            return keys.decode(errors="ignore")

        def fileno(self) -> int | None:
            return self._file

        def close(self) -> None:
            termios.tcsetattr(self._file, termios.TCSAFLUSH, self._modes)
