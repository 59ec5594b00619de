"""JSON of very many small values is refused before it is parsed."""

import orjson
import pytest

from stream_app.documents import MessageReader
from stream_app.documents.json_limits import MOST_OBJECTS, MOST_VALUES


@pytest.mark.parametrize(
    "values", [[0] * MOST_VALUES, [[]] * MOST_VALUES, [""] * MOST_VALUES, [{}] * 2 * MOST_OBJECTS]
)
def test_too_many_values_are_a_dead_letter(values):
    message = orjson.dumps({"text": "It ends in a backslash \\", "data": values})
    assert MessageReader().read(message).reason == "too_large"


def test_marks_inside_a_string_do_not_count():
    text = 'a\\",{[:' * MOST_VALUES
    record = {"text": text, "links": [{"href": "a"}] * (MOST_OBJECTS - 1)}
    assert MessageReader().read(orjson.dumps(record)).text == text


def test_a_quote_in_a_schema_id_opens_no_string():
    prefix, text = b'\0\0\0\0"', "a{b} " * 2 * MOST_OBJECTS
    assert MessageReader().read(prefix + orjson.dumps({"text": text})).text == text
    over_the_limit = orjson.dumps({"text": "Short.", "data": [{}] * 2 * MOST_OBJECTS})
    assert MessageReader().read(prefix + over_the_limit).reason == "too_large"
