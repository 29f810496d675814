"""A real Mosquitto on a free port of this computer, started by `slapref broker`."""

import json
import socket
import subprocess
import sys
import time

from slapref.link.ticket import from_code


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(found, seconds=120):
    deadline = time.monotonic() + seconds
    while not (answer := found()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return answer


class Broker:
    def __init__(self, tables):
        self.port, self._tables = free_port(), tables
        self.start()

    def start(self):
        command = [sys.executable, "-m", "slapref", "broker", "--json", "--address", "127.0.0.1"]
        command += ["--host", "127.0.0.1", "--tables", str(self._tables), "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        with self.process.stdout as lines:
            self.codes = [json.loads(lines.readline())["code"] for _ in range(self._tables)]
        self.tickets = [*map(from_code, self.codes)]
        until(self._listens)

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def close(self):
        self.process.kill()
        self.process.wait()
