"""Runs the broker for the desk, in a process that stops it when the desk ends in any way."""

import os
import signal
import subprocess
import sys
import threading


def start(command: list[str]) -> "subprocess.Popen[bytes]":
    """Start a command that runs until the returned process's standard input is closed."""
    return subprocess.Popen(
        [sys.executable, "-I", __file__, *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def main() -> int:
    with subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL) as child:

        def watch() -> None:
            os.read(0, 1)  # the system closes the pipe even if the desk is killed
            child.terminate()

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: child.terminate())
        threading.Thread(target=watch, daemon=True).start()
        return child.wait()


if __name__ == "__main__":
    sys.exit(main())
