"""Analysis above the sentence: meaning vectors, links between sentences, rhetorical trees."""
