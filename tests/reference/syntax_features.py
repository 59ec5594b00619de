"""SyntaxFeatures and GrammarFeatures in plain Python, over a list of sentences' tokens."""

from math import exp

from stream_app.analysis.layout import Shape
from stream_app.analysis.syntax.codes import ERROR_KINDS, PENN_TAGS, Chunk, Role
from tests.reference.shallow_parser import FINITE, NOUNS, PRONOUNS, around

TAG_FAMILIES = {
    "nouns": "NN NNS",
    "names": "NNP NNPS",
    "verbs": "VB VBG VBN VBD VBP VBZ MD",
    "finite_verbs": "VBD VBP VBZ MD",
    "adjectives": "JJ JJR JJS",
    "adverbs": "RB RBR RBS WRB",
    "determiners": "DT PDT WDT",
    "prepositions": "IN TO",
    "conjunctions": "CC",
    "numbers": "CD",
    "interjections": "UH",
    "strays": "FW LS ADD SYM",
}


def _words(tokens):
    return sum(bool(token["shape"] & Shape.WORD) for token in tokens)


def _count(tokens, field, values):
    return sum(token[field] in values for token in tokens)


def _transitions(sentence, arrays):
    tags, table = (
        [token["tag"] for token in sentence],
        arrays["tag_transitions"].reshape(48, 48, 48, 2),
    )
    return [
        table[around(tags, at - 2), around(tags, at - 1), tag] / 10 for at, tag in enumerate(tags)
    ]


def syntax_features(sentences, arrays):
    tokens = [token for sentence in sentences for token in sentence]
    words, clauses = max(_words(tokens), 1), _count(tokens, "clause", {1})
    phrases = _count(tokens, "chunk", {chunk for chunk in Chunk if chunk.name.startswith("B_")})
    steps = [step for sentence in sentences for step in _transitions(sentence, arrays)]

    def lacking(field, values):
        return [sentence for sentence in sentences if not _count(sentence, field, values)]

    disordered = [s for s in sentences if sum(step[1] for step in _transitions(s, arrays)) > 0.01]
    runs = [s[at : at + 4] for s in sentences for at in range(len(s))]
    per_sentence = {
        "verbless_sentences": len(lacking("chunk", {Chunk.B_VP})),
        "clauses_per_sentence": clauses,
        "sentence_length": len(tokens),
        "noun_phrases_per_sentence": _count(tokens, "chunk", {Chunk.B_NP}),
        "verb_phrases_per_sentence": _count(tokens, "chunk", {Chunk.B_VP}),
        "prepositional_phrases_per_sentence": _count(tokens, "chunk", {Chunk.B_PP}),
        "phrases_per_sentence": phrases,
    }
    return {
        **{f"sundance_{name}": count / len(sentences) for name, count in per_sentence.items()},
        "sundance_phrases_per_clause": phrases / clauses,
        "pronoun_ratio": _count(tokens, "tag", PRONOUNS) / words,
        "syntax_verbless_words": sum(map(_words, lacking("chunk", {Chunk.B_VP}))) / words,
        "syntax_nonfinite_words": sum(map(_words, lacking("tag", FINITE))) / words,
        "syntax_subjectless_words": sum(map(_words, lacking("role", {Role.SUBJECT}))) / words,
        "syntax_disordered_words": sum(map(_words, disordered)) / words,
        "syntax_subjects_per_clause": _count(tokens, "role", {Role.SUBJECT}) / clauses,
        "syntax_noun_runs": sum(_count(run, "tag", NOUNS) == 4 for run in runs) / len(tokens),
        "syntax_tag_surprisal": sum(step[0] for step in steps) / len(tokens),
        "syntax_unlikely_tags": sum(step[0] >= 6 for step in steps) / len(tokens),
        "syntax_disorder": sum(step[1] for step in steps) / len(tokens),
        **{
            f"tag_{name}": sum(PENN_TAGS[t["tag"]] in family.split() for t in tokens) / len(tokens)
            for name, family in TAG_FAMILIES.items()
        },
    }


def grammar_features(sentences):
    tokens = [token for sentence in sentences for token in sentence]
    words, wrong = max(_words(tokens), 1), [token for token in tokens if token["error"]]
    odds = [(token["error_odds"] - 128) / 10 for token in tokens]
    return {
        **{
            f"error_{kind}": _count(wrong, "error", {code}) / words
            for code, kind in enumerate(ERROR_KINDS)
            if code
        },
        "error_total": len(wrong) / words,
        "error_unattested": _count(wrong, "order", {0, 1, 2}) / words,
        "error_expected": sum(1 / (1 + exp(-each)) for each in odds) / len(tokens),
        "error_doubt": sum(odds) / len(tokens),
    }
