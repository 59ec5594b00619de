from aiokafka import partitioner
from hypothesis import given
from hypothesis import strategies as st

from stream_app.streaming.kafka.murmur import murmur2


@given(st.binary(max_size=200))
def test_a_key_has_the_hash_that_aiokafka_gives(key):
    assert murmur2(key) == partitioner.murmur2(key)
