"""The slow stages, which depend only on the lexicon and the tagger: LSA, sentence order, RST."""

from pathlib import Path

from model_export.data.prose import corpus_passages, web_passages
from model_export.discourse.links import train_links
from model_export.discourse.lsa import train_lsa
from model_export.discourse.parseval import measure_rst
from model_export.discourse.rst import train_rst
from model_export.discourse.treebank import read_treebank
from model_export.learning.trained import Trained
from stream_app.analysis.discourse.lsa import LsaSpace
from stream_app.analysis.layout import Analysis
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.features.coherence import DISCOURSE_FILE
from stream_app.scoring.bundle import SYNTAX, Bundle

# Characters a passage, and passages a genre: the limit keeps Wikipedia from outweighing the rest.
LSA_PASSAGES = 600, 50_000
LINK_PASSAGES = 1200, 16_000
# There is little open web text, and it is what the product reads most.
WEB_REPEATS = 3


def train_discourse(data: Path, draft: Bundle, seed: int = 0) -> Trained:
    lexicon = draft.lexicon
    tokeniser, syntax = Tokeniser(lexicon), Syntax(draft.arrays(SYNTAX), lexicon)

    def analyse(texts: list[str]) -> Analysis:
        analysis = tokeniser.analyse(texts)
        syntax.annotate(analysis)
        return analysis

    topics = corpus_passages(data, *LSA_PASSAGES, seed)
    arrays = train_lsa([passage for genre in topics.values() for passage in genre], lexicon, seed)
    genres = corpus_passages(data, *LINK_PASSAGES, seed)
    genres["web"] = web_passages(data, LINK_PASSAGES[0]) * WEB_REPEATS
    arrays |= train_links(genres, analyse, LsaSpace(arrays), seed)
    trees = read_treebank(data, "train")
    arrays |= train_rst(trees, analyse, seed)
    parseval = measure_rst(arrays, trees, read_treebank(data, "test"), analyse)
    return Trained({DISCOURSE_FILE: arrays}, {"discourse": {"rst": parseval}})
