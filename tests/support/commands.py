import json
from dataclasses import dataclass


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, *words):
        """One message that holds all of `words`, and exit status 2."""
        assert self.status == 2, self
        assert len(self.err.splitlines()) == 1, self.err
        assert all(str(word) in self.err for word in words), self.err
        return True


def verdicts(lines):
    """The pile and Slip Slap calls, without their times."""
    keys = {"pile": ("call", "player", "reason", "cards"), "slip-slap": ("call", "player")}
    return [{k: line[k] for k in keys[line["call"]]} for line in lines if line["call"] in keys]
