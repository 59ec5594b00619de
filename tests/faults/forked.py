"""Workers forked from a process that has done most of their start."""

import importlib
import multiprocessing
import os
import sys

from tests.streaming.harness import Filter

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.faults.preloaded", __name__])


class _Process(_CONTEXT.Process):
    """With the methods of Popen that Filter uses."""

    def poll(self):
        return self.exitcode

    def wait(self, timeout=None):
        self.join(timeout)
        return self.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)


def _run(module, arguments, env, streams):
    for number, path in enumerate(streams, start=1):
        with path.open("ab") as file:
            os.dup2(file.fileno(), number)
    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:] = arguments
    importlib.import_module(module.replace("stream_app", "stream_app.cli.main")).main()


class ForkedFilter(Filter):
    def _spawn(self, module, arguments, env, cwd):
        streams = (self._out, self._log)
        for path in streams:
            path.touch()
        process = _Process(target=_run, args=(module, arguments, env, streams))
        process.start()
        return process
