"""Importing this does once what every forked worker would do: the imports, and the model."""

import gc

import faust.app.router
import faust.assignor
import faust.fixups.django
import faust.tables
import faust.topics
import faust.transport.drivers.aiokafka
import faust.web.cache
import faust.web.drivers.aiohttp
import faust.worker  # noqa: F401

import stream_app.cli.run
import stream_app.streaming.worker.app
import stream_app.streaming.worker.logs  # noqa: F401
import tests.faults.saboteur  # noqa: F401
from stream_app import Scorer
from stream_app.scoring.options import Options
from tests.streaming.harness import PROSE, SPAM

_load, _usual = Scorer.load, Scorer.load()
# Some parts load on first use.
_usual.score_batch([PROSE, SPAM])
Scorer.load = lambda **options: _usual if Options(**options) == _usual.options else _load(**options)
# Each worker's collector would otherwise walk all this, and so copy it.
gc.freeze()
