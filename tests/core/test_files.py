import os
import stat

import pytest

from slapref.core import files
from slapref.core.errors import BadInputError


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "folder" / "kept.txt"
    files.save(path, b"old")

    def fail_halfway():
        with files.replacing(path) as draft:
            draft.write_bytes(b"ne")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


def test_the_draft_is_synced_before_it_replaces_the_file_and_the_folder_after(
    tmp_path, monkeypatch
):
    path, synced = tmp_path / "kept.txt", []
    monkeypatch.setattr(os, "fsync", lambda f: synced.append((os.fstat(f).st_ino, path.exists())))
    files.save(path, b"new")
    assert synced == [(path.stat().st_ino, False), (tmp_path.stat().st_ino, True)]
    files.save(path, b"newer", sync=False)
    assert (len(synced), path.read_bytes()) == (2, b"newer")


def test_a_private_file_is_private_from_its_first_byte(tmp_path):
    with files.replacing(tmp_path / "key", private=True) as draft:
        assert stat.S_IMODE(draft.stat().st_mode) == 0o600
    assert stat.S_IMODE((tmp_path / "key").stat().st_mode) == 0o600


def test_a_folder_that_cannot_be_written_in_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadInputError, match=f"cannot write in {tmp_path}/file "):
        files.save(tmp_path / "file" / "kept.txt", b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Zoë\r\nJosé", "name,club\n°; €5\n", "½; °\r\n", "É", ""])
def test_a_short_text_is_read_rightly_in_each_encoding(tmp_path, text, encoding):
    (tmp_path / "text").write_bytes(text.encode(encoding))
    assert files.read_lines(tmp_path / "text") == text.splitlines()


def test_the_data_folder_on_linux_is_the_usual_one_unless_it_is_chosen(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("SLAPREF_HOME", "~/chosen")
    assert files.home() == tmp_path / "chosen"
    monkeypatch.delenv("SLAPREF_HOME")
    assert files.home() == tmp_path / "data" / "slapref"
    monkeypatch.delenv("XDG_DATA_HOME")
    assert files.home() == tmp_path / ".local" / "share" / "slapref"
