"""One JSON object a line on standard error."""

import logging

from pythonjsonlogger.orjson import OrjsonFormatter


def log_as_json(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(
        OrjsonFormatter(
            ["levelname", "name", "message"],
            rename_fields={"levelname": "level", "name": "logger"},
            timestamp="time",
        )
    )
    own_level = logging.getLevelNamesMapping()[level.upper()]
    # At DEBUG the libraries log whole requests, with their credentials and documents.
    library_level = logging.INFO if own_level == logging.DEBUG else max(own_level, logging.WARNING)
    logging.basicConfig(handlers=[handler], level=library_level, force=True)
    logging.getLogger("stream_app").setLevel(own_level)
    # Its one message at INFO says that records expired before we had read them.
    logging.getLogger("aiokafka.consumer.fetcher").setLevel(logging.INFO)
    # A timer that runs late on a busy machine is nothing to act on.
    logging.getLogger("mode.timers").setLevel(logging.ERROR)
    logging.captureWarnings(True)
