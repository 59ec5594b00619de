"""A stand-in for your extractor: prints the capitalised names in the records on standard input."""

import json
import re
import sys

# Capitalised words that follow a small letter or a comma, and so do not open a sentence.
NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+(?: [A-Z]\w+)*")

for line in sys.stdin:
    record = json.loads(line)
    doubtful = record["verdict"]["doubtful_spans"]
    names = [
        name.group()
        for name in NAME.finditer(record["text"])
        if not any(span["start"] < name.end() and name.start() < span["end"] for span in doubtful)
    ]
    print(f"{record['id']}: {', '.join(names)}")
