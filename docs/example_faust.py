"""Scoring in your own Faust agent: BROKERS=host:9092 python example_faust.py worker"""

import asyncio
import os

import faust
from readgate import Scorer

app = faust.App("example", broker=f"kafka://{os.environ['BROKERS']}", value_serializer="raw")
documents, readable, rest = map(app.topic, ("documents", "documents.readable", "documents.rest"))
scorer = Scorer.load()


@app.agent(documents)
async def sort_documents(stream):
    async for batch in stream.take(200, within=0.5):
        values = [value for value in batch if value is not None]  # Faust cannot send a bare null.
        # In a thread, so that the event loop goes on with heartbeats and other agents.
        verdicts = await asyncio.to_thread(scorer.score_records, values)
        confirmations = [
            await (readable if verdict.route == "readable" else rest).send(value=value)
            for value, verdict in zip(values, verdicts, strict=True)
        ]
        # Faust acknowledges this batch when we leave this block, even by an exception.
        await asyncio.gather(*confirmations)


if __name__ == "__main__":
    app.main()
