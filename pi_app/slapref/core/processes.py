"""Starts child processes that leave Ctrl-C to their parent, and stops a program running twice."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import save, unwritable


def spawn(target: Callable[..., None], *arguments: object) -> tuple[BaseProcess, Connection]:
    """Run `target(*arguments, pipe)` in a new process. Return that, and this end of the pipe."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=run, args=(target, *arguments, theirs), daemon=True)
    # On a thread, which no KeyboardInterrupt can stop halfway through handing the child its work.
    with closing(theirs), ThreadPoolExecutor(1) as thread:
        thread.submit(start_with_interrupts_blocked, process).result()
    return process, ours


def start_with_interrupts_blocked(process: BaseProcess) -> None:
    """The child inherits the block, which covers its imports."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # starting that would lift the block
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    process.start()


def run(target: Callable[..., None], *arguments: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    target(*arguments)


@contextmanager
def only_one(lock: Path, what: str) -> Iterator[Callable[[str], None]]:
    """Hold a lock, or say who does. Yield a function that records where this one's page is."""
    from filelock import FileLock, Timeout  # which loads asyncio

    holder, process = lock.with_suffix(".txt"), f"as process {os.getpid()}"
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(lock).acquire(timeout=0)
    except Timeout:
        where = ""
        with suppress(OSError):
            where = f", {holder.read_text('utf-8', 'replace')[:200]}"
        raise BadInputError(f"{what} is running here already{where}. Use it, or stop it.") from None
    except OSError as error:
        raise unwritable(lock.parent, error) from None

    def record(address: str) -> None:
        with suppress(BadInputError):  # on a full disk the lock itself still holds
            save(holder, (f"at {address}, {process}" if address else process).encode(), sync=False)

    with held:
        record("")
        yield record
