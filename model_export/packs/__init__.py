"""Language packs: a lexicon and a language model each, under networks that all of them share."""
