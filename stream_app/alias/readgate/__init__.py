"""readgate: scores how easily a reader can get the information out of a text.

This is the name that users import. The code is in `stream_app`, which offers the same names.
"""

from stream_app import *  # noqa: F403
from stream_app import __all__ as __all__
