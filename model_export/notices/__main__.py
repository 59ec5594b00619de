"""`python -m model_export.notices DATA` prints what is flagged on held-out hosts, by language."""

import argparse
from pathlib import Path

from model_export.notices.examples import read_examples, written_examples
from model_export.notices.train import SETS, cross_validate, figures

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the data folder")
flagged = cross_validate(read_examples(parser.parse_args().data))
languages = {each.language for each in written_examples()}
groups = {"all": flagged}
for example, is_flagged in flagged.items():
    language = str(example.language) if example.language in languages else "other"
    groups.setdefault(language, {})[example] = is_flagged
print("language", *SETS.values(), sep="\t")
for language, group in sorted(groups.items()):
    counts = figures(group).values()
    print(language, *(f"{count['flagged']}/{count['texts']}" for count in counts), sep="\t")
