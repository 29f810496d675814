"""The log: a rotating file for each process, written on a thread so that no call waits for it.

An error's message may quote what somebody typed, such as a PIN. So an error is logged as its
type and the place that raised it. Log `str(error)` only where it can hold no secret.
"""

import logging
import os
import re
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from logging.handlers import QueueHandler, QueueListener, RotatingFileHandler
from pathlib import Path
from queue import SimpleQueue

from slapref import __version__
from slapref.core.errors import BadInputError
from slapref.core.files import home

FILE_BYTES, BACKLOG = 500_000, 1_000
REPEATS, FORGET_S = 8, 600
LINE = "%(asctime)s %(levelname)s %(module)s:%(lineno)d %(message).4000s"
FOLDER, VERBOSE = "SLAPREF_LOG_FOLDER", "SLAPREF_LOG_VERBOSE"  # how child processes are told

log = logging.getLogger("slapref")
log.addHandler(logging.NullHandler())
log.setLevel(logging.INFO)


@contextmanager
def logged(*errors: type[BaseException]) -> Iterator[None]:
    """Carry on after one of these errors, and write it in the log."""
    try:
        yield
    except errors as error:
        log.warning("carried on after %s", error, stacklevel=3)


def describe(error: BaseException) -> str:
    """Return an error's type, place and cause, without its message."""
    text = type(error).__name__
    if isinstance(error, OSError) and isinstance(error.errno, int):
        text += f" ({os.strerror(error.errno)})"
    if frames := list(traceback.walk_tb(error.__traceback__)):
        frame, line = frames[-1]
        text += f" at {os.path.basename(frame.f_code.co_filename)}:{line}"
    return f"{text}, from {describe(error.__context__)}" if error.__context__ else text


def drop_error_messages(record: logging.LogRecord) -> bool:
    """Replace each error in a record by its description."""
    if isinstance(record.args, tuple):
        record.args = tuple(describe(a) if isinstance(a, BaseException) else a for a in record.args)
    if isinstance(record.msg, BaseException):
        record.msg = describe(record.msg)
    if record.exc_info and (error := record.exc_info[1]):
        frames = list(traceback.walk_tb(error.__traceback__))[-20:]
        places = [f"  {f.f_code.co_filename}:{line} in {f.f_code.co_name}" for f, line in frames]
        record.exc_info, record.exc_text = None, "\n".join([*places, describe(error)])
    return True


log.addFilter(drop_error_messages)


class Repeats(logging.Filter):
    """Passes a line that keeps coming less and less often, so that it pushes no history out."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[int, float]] = {}  # how often, and when last

    def filter(self, record: logging.LogRecord) -> bool:
        line = f"{record.msg} {record.args}"
        if record.levelno >= logging.WARNING:  # the same fault may give another time or count
            line = re.sub(r"\d+", "", line)
        key = f"{record.pathname}:{record.lineno} {line}"
        count, last = self._seen.get(key, (0, 0))
        count = count + 1 if record.created - last < FORGET_S else 1
        if len(self._seen) >= BACKLOG:
            self._seen.clear()
        self._seen[key] = (count, record.created)
        if count > REPEATS:
            record.msg = f"{record.msg} ({count} times)"
        return count <= REPEATS or count.bit_count() == 1


class LogFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).parent.mkdir(exist_ok=True)  # but never the data folder
        return super()._open()


def folder() -> Path:
    return Path(os.environ.get(FOLDER) or home() / "logs")


@contextmanager
def destinations(*, files: bool, verbose: bool) -> Iterator[None]:
    """Choose where `start` sends the log, in this process and in those that it starts."""
    os.environ[FOLDER] = str((home() / "logs").absolute()) if files else ""
    os.environ[VERBOSE] = "1" if verbose else ""
    try:
        yield
    finally:
        del os.environ[FOLDER], os.environ[VERBOSE]


def handlers_for(role: str) -> Iterator[logging.Handler]:
    if os.environ.get(FOLDER):
        path = folder() / f"{role}.log"
        file = LogFile(path, "a", FILE_BYTES, 1, "utf-8", delay=True, errors="backslashreplace")
        file.setFormatter(logging.Formatter(LINE))
        yield file
    if os.environ.get(VERBOSE):
        terminal = logging.StreamHandler()
        terminal.setFormatter(logging.Formatter(f"{role}: {LINE}"))
        yield terminal


@contextmanager
def start(role: str) -> Iterator[None]:
    """Keep this process's log for the length of a `with`, and log how that ends."""

    def thread_crashed(crash: threading.ExceptHookArgs) -> None:
        log.error("a thread crashed", exc_info=crash.exc_value)
        usual_hook(crash)

    logging.raiseExceptions = False  # a full disk costs lines, and prints nothing
    lines = SimpleQueue[logging.LogRecord]()
    handler, writer = QueueHandler(lines), QueueListener(lines, *handlers_for(role))
    handler.addFilter(Repeats())
    handler.addFilter(lambda _: lines.qsize() < BACKLOG)  # a stalled disk must not fill the memory
    log.addHandler(handler)
    writer.start()
    usual_hook, threading.excepthook = threading.excepthook, thread_crashed
    log.info("slapref %s started, as process %d", __version__, os.getpid())
    try:
        yield
        log.info("stopped")
    except BaseException as error:
        if isinstance(error, Exception) and not isinstance(error, BadInputError | BrokenPipeError):
            log.exception("crashed")
        else:
            log.info("stopped by %s", error)
        raise
    finally:
        threading.excepthook = usual_hook
        log.removeHandler(handler)
        writer.stop()
        for destination in writer.handlers:
            with suppress(OSError):  # the disk is full
                destination.close()
