"""Words and pairs that come again. As in the compiled code, a slot remembers only its latest."""

from stream_app.analysis.layout import Listed, Shape
from tests.reference.records import mean, tokens_of

NEAR = 30
RECENT_SENTENCES = 16


def previous_places(hashes):
    """For each hash, the place where it last came, unless another has taken its slot since."""
    slots, places = {}, []
    for at, hashed in enumerate(hashes):
        held, place = slots.get(hashed >> 22, (None, None))
        places.append(place if held == hashed else None)
        slots[hashed >> 22] = hashed, at
    return places


def features(sentences):
    tokens = tokens_of(sentences)
    owners = [number for number, sentence in enumerate(sentences) for _ in sentence.tokens]
    forms = [token.form for token in tokens]
    content = [
        at for at, t in enumerate(tokens) if t.shape & Shape.WORD and not t.listed & Listed.STOP
    ]
    before = previous_places(forms)
    repeats = {at: before[at] for at in content if before[at] is not None}
    times = {}
    for at, place in repeats.items():
        times[at] = times.get(place, 1) + 1

    pairs = [(forms[at] + 3 * forms[at - 1]) % 2**32 for at in range(1, len(forms))]
    runs = [0]
    for place in previous_places(pairs):
        runs.append(0 if place is None else runs[-1] + 1)
    seconds = [owners.index(n) + 1 for n, s in enumerate(sentences) if len(s.tokens) > 1]
    linked = {owners[at] for at, place in repeats.items() if owners[place] == owners[at] - 1}
    spelt = [[token.form for token in sentence.tokens] for sentence in sentences]
    copies = [own for n, own in enumerate(spelt) if own in spelt[:n][-RECENT_SENTENCES:]]

    words = max(len(content), 1)
    size = 2 if tokens[0].shape & Shape.UNSPACED else 1
    near = sum(at - place <= NEAR * size for at, place in repeats.items())
    return {
        "repeated_content": len(repeats) / words,
        "repeated_content_near": near / words,
        "repeated_content_often": sum(count > 3 for count in times.values()) / words,
        "repeated_top_word": (max(times.values(), default=1) - 1) / words,
        "repeated_pairs": mean(run >= 1 for run in runs),
        "repeated_triples": mean(run + 1 >= 3 * size for run in runs),
        "repeated_long_phrases": mean(run + 1 >= 7 * size for run in runs),
        "repeated_openings": sum(runs[at] > 0 for at in seconds) / len(sentences),
        "repeated_from_last_sentence": len(linked) / max(len(sentences) - 1, 1),
        "repeated_sentences": sum(map(len, copies)) / len(tokens),
    }
