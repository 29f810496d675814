"""`slapref`, with vision as slow as on a Pi 4. The vision process imports this file too."""

import os
import sys
import time
from functools import wraps

from slapref.cli.main import main

TIMES = 8


def slowed(work):
    @wraps(work)
    def slowly(*arguments):
        began, used = time.monotonic(), time.thread_time()
        result = work(*arguments)
        time.sleep(max(0, began + TIMES * (time.thread_time() - used) - time.monotonic()))
        return result

    return slowly


if __name__ == "__main__":
    sys.exit(main())
elif __name__ == "__mp_main__":
    from slapref.devices.camera import capture
    from slapref.vision.clips import ClipWriter
    from slapref.vision.track.watcher import Watcher

    capture.QUEUED_FRAMES = int(os.environ["QUEUED_FRAMES"])
    Watcher.see, ClipWriter.see = slowed(Watcher.see), slowed(ClipWriter.see)
