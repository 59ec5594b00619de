"""Runs a native reader in a child process, where a bad file can cost only so much.

The child is a fresh interpreter: a fork is unsafe beside threads, and multiprocessing would run
the user's main module again. It is kept for the next file.
"""

import contextlib
import os
import pickle
import resource
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from stream_app.errors import SandboxError

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve()"
# Arrow's default allocator reserves a gigabyte at once, and OpenBLAS a buffer for each core.
_ENVIRONMENT = {"ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1"}
_START_SECONDS = 120
_WATCH_SECONDS = 0.01
# A child that has grown this far is replaced, so that one file does not count against the next.
_KEPT_MEGABYTES = 200
_BACKSTOP_BYTES = 800 * 10**6
_OUT_OF_TIME, _OUT_OF_MEMORY = 71, 72
_CRASHES = {getattr(signal, f"SIG{name}") for name in ("ABRT", "BUS", "FPE", "ILL", "SEGV", "TRAP")}


class Limits(NamedTuple):
    """The seconds are for each item."""

    cpu_seconds: float
    wall_seconds: float
    megabytes: int


class OverLimit(Exception):
    """The input took too much. The message goes on from "reading it"."""


class Crashed(Exception):
    """The input crashed the reader. The message goes on in the same way."""


def run(limits: Limits, function: Callable[..., Iterator[Any]], *arguments: Any) -> Iterator[Any]:
    """Gives the items of a generator function, run in a child that serves no other caller.

    A child that is killed, crashes or hangs is replaced once, since the input may be innocent.
    """
    given = 0
    for is_last_try in (False, True):
        child = _take_child()
        try:
            for number, item in enumerate(child.run(limits, function, arguments)):
                if number == given:
                    given += 1
                    yield item
            return
        except (Crashed, SandboxError):
            if is_last_try:
                raise
        except TimeoutError:
            if is_last_try:
                raise OverLimit(f"hangs for over {limits.wall_seconds:g} seconds") from None
        finally:
            if child.is_reusable:
                _idle.append(child)
            else:
                child.stop()


class _Child:
    def __init__(self) -> None:
        self.is_reusable = False
        try:
            self._socket, far_end = socket.socketpair()
            with far_end:
                self.process = subprocess.Popen(
                    [sys.executable or "", "-c", _START, str(far_end.fileno()), *sys.path],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    pass_fds=[far_end.fileno()],
                    env=os.environ | _ENVIRONMENT,
                    # Ctrl-C is for the parent, which may want to finish its batch.
                    start_new_session=True,
                )
        except OSError as error:
            raise SandboxError(f"cannot start the process that reads files ({error})") from error
        self._replies = self._socket.makefile("rb")

    def run(self, limits: Limits, function: Any, arguments: tuple[Any, ...]) -> Iterator[Any]:
        self.is_reusable = False
        try:
            self._socket.settimeout(_START_SECONDS)
            self._socket.sendall(pickle.dumps((limits, function, arguments)))
            pickle.load(self._replies)
        except (OSError, EOFError) as error:
            raise SandboxError("the process that reads files did not start") from error
        self._socket.settimeout(limits.wall_seconds)
        try:
            while (reply := pickle.load(self._replies))[0] == "item":
                yield reply[1]
        except (ConnectionError, EOFError, pickle.UnpicklingError):
            raise _cause(self.process.wait(), limits) from None
        _, error_in_child, self.is_reusable = reply
        if error_in_child:
            raise error_in_child

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self._replies.close()
        self._socket.close()


# An idle child ends when its socket closes. A fork leaves the children to its parent.
_idle: list[_Child] = []
os.register_at_fork(after_in_child=_idle.clear)


def _take_child() -> _Child:
    with contextlib.suppress(IndexError):
        while (child := _idle.pop()).process.poll() is not None:
            child.stop()
        return child
    return _Child()


def _cause(status: int, limits: Limits) -> Exception:
    if status == _OUT_OF_TIME:
        return OverLimit(f"takes over {limits.cpu_seconds:g} seconds of CPU time")
    if status == _OUT_OF_MEMORY:
        return OverLimit(f"takes over {limits.megabytes} MB of memory")
    if -status in _CRASHES:
        return Crashed(f"crashes the reader ({signal.Signals(-status).name})")
    return SandboxError(
        f"the process that reads files was ended from outside (status {status}); "
        "the machine may be out of memory"
    )


def serve() -> None:
    """The child runs this until its parent closes the socket."""
    connection = socket.socket(fileno=int(sys.argv[1]))
    connection.setblocking(True)
    requests, watch = connection.makefile("rb"), _Watch()
    with contextlib.suppress(EOFError, ConnectionError, pickle.UnpicklingError):
        while True:
            _answer(connection, watch, *pickle.load(requests))


def _answer(
    connection: socket.socket, watch: "_Watch", limits: Limits, function: Any, arguments: Any
) -> None:
    # The reader has been imported. What it prints as it crashes would spoil the parent's log,
    # so it goes nowhere, like standard output.
    os.dup2(1, 2)
    connection.sendall(pickle.dumps("started"))
    failure = None
    watch.start(limits)
    try:
        for item in function(*arguments):
            reply = pickle.dumps(("item", item))
            watch.pause()
            connection.sendall(reply)
            del item, reply
            watch.start(limits)
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    except Exception as error:
        failure = error
    watch.pause()
    connection.sendall(pickle.dumps(("end", failure, watch.megabytes() < _KEPT_MEGABYTES)))


class _Watch:
    """A thread that ends the child at a limit, or when the parent is gone.

    The kernel's limit is only a backstop: macOS ignores it, and PDFium answers it with a crash or
    an empty page, which would hide the cause.
    """

    def __init__(self) -> None:
        import psutil

        self._memory, self._parent = psutil.Process().memory_info, os.getppid()
        self._is_working = threading.Event()
        self._deadline, self._megabytes = 0.0, 0
        threading.Thread(target=self._watch, daemon=True).start()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(AttributeError, ValueError):  # macOS, or a lower limit.
            backstop = self._memory().data + _BACKSTOP_BYTES
            resource.setrlimit(resource.RLIMIT_DATA, (backstop, backstop))

    def megabytes(self) -> float:
        return self._memory().rss / 10**6

    def start(self, limits: Limits) -> None:
        self._deadline, self._megabytes = time.process_time() + limits.cpu_seconds, limits.megabytes
        self._is_working.set()

    def pause(self) -> None:
        self._is_working.clear()

    def _watch(self) -> None:
        with contextlib.suppress(MemoryError):
            while os.getppid() == self._parent:
                if self._is_working.wait(1):
                    if self.megabytes() > self._megabytes:
                        break
                    if time.process_time() > self._deadline:
                        os._exit(_OUT_OF_TIME)
                    time.sleep(_WATCH_SECONDS)
        os._exit(_OUT_OF_MEMORY)  # Nobody reads the status of an orphan.
