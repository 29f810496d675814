"""What slapref does only as an installed service: see docs/box.md."""

from slapref.system.box.box import Box

__all__ = ["Box"]
