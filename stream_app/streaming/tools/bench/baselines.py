"""What a worker's CPU time is compared with: scoring without Kafka, and Kafka without scoring."""

import asyncio
from itertools import count
from time import process_time

from stream_app import Scorer
from stream_app.documents import MessageReader
from stream_app.streaming.kafka.connection import stop_producer
from stream_app.streaming.tools.bench.rig import Backlog, Rig
from stream_app.streaming.worker.settings import WorkerSettings

_PATIENCE_SECONDS = 300


def scoring_alone(rig: Rig, reader: MessageReader, scorer: Scorer, seconds: float) -> float:
    """CPU seconds to read and score a message."""

    def score_batch(number: int) -> None:
        places = range(number * WorkerSettings.batch_size, (number + 1) * WorkerSettings.batch_size)
        contents = [reader.read(rig.values[place % len(rig.values)]) for place in places]
        scorer.score_documents(contents, places)

    score_batch(0)
    began = process_time()
    for batches in count(1):
        score_batch(batches)
        if (spent := process_time() - began) >= seconds:
            break
    return spent / (batches * WorkerSettings.batch_size)


async def bare_loop(rig: Rig, backlog: Backlog, messages: int) -> float:
    """CPU seconds a message of a plain aiokafka loop that forwards at least once."""
    async with rig.topics(1) as (output,), rig.connection.consumer(group=output) as consumer:
        producer = rig.connection.producer(
            max_batch_size=256 << 10, compression_type=rig.compression
        )
        try:
            await producer.start()
            consumer.subscribe([backlog.topic])
            forwarded, began = 0, process_time()
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while forwarded < min(messages, backlog.count):
                    fetched = await consumer.getmany(
                        timeout_ms=1000, max_records=WorkerSettings.batch_size
                    )
                    sends = [
                        await producer.send(output, record.value, record.key)
                        for records in fetched.values()
                        for record in records
                    ]
                    if sends:
                        await asyncio.gather(*sends)
                        await consumer.commit()
                        forwarded += len(sends)
            return (process_time() - began) / forwarded
        finally:
            await stop_producer(producer)
