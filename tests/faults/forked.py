"""Workers forked from a process that has done the imports, for runs that start hundreds."""

import multiprocessing
import os
import runpy
import sys

from tests.streaming.harness import Filter

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "stream_app.cli.run",
        "stream_app.streaming.worker.app",
        "faust.transport.drivers.aiokafka",
        __name__,
    ]
)


class _Process(_CONTEXT.Process):
    """With the methods of Popen that Filter uses."""

    def poll(self):
        return self.exitcode

    def wait(self, timeout=None):
        self.join(timeout)
        return self.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)


def _run(module, arguments, env, log):
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__")


class ForkedFilter(Filter):
    def _spawn(self, module, arguments, env, cwd):
        self._log.touch()
        process = _Process(target=_run, args=(module, arguments, env, self._log))
        process.start()
        return process
