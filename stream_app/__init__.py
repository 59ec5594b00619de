"""readgate: scores how easily a reader can get the information out of a text."""

import os
import sys
from typing import TYPE_CHECKING, Any

from stream_app.errors import BundleError, ReadgateError
from stream_app.scoring.verdict import Span, Verdict

# onnxruntime reads this when it is imported. Left on, it uploads telemetry and writes a device id.
if os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1") == "1" and sys.modules.get("onnxruntime"):
    # It was imported too early to see the variable. This stops every event from here on.
    sys.modules["onnxruntime"].disable_telemetry_events()

__all__ = ["BundleError", "ReadgateError", "Scorer", "Span", "Verdict"]

if TYPE_CHECKING:
    from stream_app.scoring.scorer import Scorer
else:

    def __getattr__(name: str) -> Any:
        # Loaded on first use, so that `readgate --help` and `publish` do not wait for onnxruntime.
        if name == "Scorer":
            from stream_app.scoring.scorer import Scorer

            return Scorer
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
