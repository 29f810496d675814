import pytest

from records import disputed
from slapref.storage import record


@pytest.fixture
def small(tmp_path):
    record.write(disputed(tmp_path), tmp_path / "small.slapref")
    return tmp_path / "small.slapref"
