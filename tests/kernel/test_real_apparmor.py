"""The real Mosquitto under the virtual machine's AppArmor, confined as Ubuntu confines it."""

import re
import subprocess
from pathlib import Path

import pytest

from brokers import until
from slapref.core.errors import BadInputError
from slapref.link import apparmor, broker
from slapref.link.running import DeskBroker
from slapref.link.ticket import SECRET_BYTES, Ticket

pytestmark = pytest.mark.kernel

PROFILE = """#include <tunables/global>
profile mosquitto /host/usr/sbin/mosquitto flags=(chroot_relative) {{
  #include <abstractions/base>
  #include <abstractions/nameservice>
  /usr/sbin/mosquitto mr,
  /etc/mosquitto/* r,
  include if exists "{local}/mosquitto"
}}
"""


@pytest.fixture
def machine(program):
    """Gives mosquitto_passwd a /tmp to write in, and Mosquitto a loopback."""
    subprocess.run([program("busybox"), "ifconfig", "lo", "up"], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "tmp", "/tmp"], check=True)
    yield
    subprocess.run(["umount", "/tmp"], check=True)


def test_the_mend_that_is_printed_lets_mosquitto_start(machine, program, tmp_path, monkeypatch):
    (tmp_path / "local").mkdir()
    (profile := tmp_path / "mosquitto").write_text(PROFILE.format(local=tmp_path / "local"))
    monkeypatch.setattr(apparmor, "PROFILE", profile)
    monkeypatch.setenv("SLAPREF_HOME", str(tmp_path / "Zoë's [club]"))
    monkeypatch.setenv("PATH", "/usr/sbin:/usr/bin")
    subprocess.run([program("apparmor_parser"), "-K", profile], check=True)
    tickets = [Ticket(table, broker.LOOPBACK, 8421, "ab" * SECRET_BYTES) for table in (0, 1)]
    with pytest.raises(BadInputError, match="AppArmor") as refusal:
        broker.configure(tickets, broker.LOOPBACK)
    mend = re.search("`(.*)`", str(refusal.value))[1]
    subprocess.run(mend.replace("sudo ", ""), shell=True, executable="bash", check=True)
    with subprocess.Popen(broker.configure(tickets, broker.LOOPBACK)) as running:
        try:
            assert until(lambda: DeskBroker(broker.LOOPBACK).state == "elsewhere", 30)
            assert "enforce" in Path(f"/proc/{running.pid}/attr/current").read_text()
        finally:
            running.kill()
