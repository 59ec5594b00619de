"""A back-off model read from an ARPA file, with costs rounded to steps as a bundle stores them."""

from stream_app.analysis.layout import STEPS_PER_DECADE


class BackoffModel:
    def __init__(self, arpa):
        self.costs, self.backoffs = {}, {}
        for line in arpa.read_text().splitlines():
            if "\t" in line:
                probability, words, backoff, *_ = [*line.split("\t"), "0"]
                ngram = tuple(words.split())
                self.costs[ngram] = round(-float(probability) * STEPS_PER_DECADE)
                self.backoffs[ngram] = round(-float(backoff) * STEPS_PER_DECADE)

    def cost(self, *ngram):
        """Of the last word after the others, and the length of the n-gram that matched."""
        if ngram in self.costs:
            return self.costs[ngram], len(ngram)
        if len(ngram) == 1:
            return self.cost("<unk>")
        cost, order = self.cost(*ngram[1:])
        return cost + self.backoffs.get(ngram[:-1], 0), order

    def sentence(self, words):
        """(cost, order) of each word and of the sentence's end."""
        words = ["<s>", *words, "</s>"]
        return [self.cost(*words[max(0, at - 4) : at + 1]) for at in range(1, len(words))]
