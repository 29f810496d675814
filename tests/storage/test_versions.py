import sys
from pathlib import Path

import slapref
from notation import ruled
from slapref.storage.versions import DECIDE_CALLS, sources


def test_the_rules_hash_covers_all_the_code_that_rules_a_script():
    ran, package = set(), Path(slapref.__file__).parent
    sys.setprofile(lambda frame, *_: ran.add(Path(frame.f_code.co_filename)))
    try:
        ruled("1 flip egg | 2 flip egg | 2.4 slap B | 4 undo | 5 slap A | 9 end")
        ruled("1 spit 5H 9C | 2 play A 1 6H | 3 out A | 4 slap B", "26 26", game="slam")
    finally:
        sys.setprofile(None)
    hashed = {path for module in DECIDE_CALLS for path in sources(module)}
    left_out = {path.name for path in ran - hashed if path.is_relative_to(package)}
    assert left_out == {"clock.py", "files.py"}  # they read times, and say where a fault is
