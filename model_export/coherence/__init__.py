"""Rated texts to the coherence regressor and the tree of Burstein et al."""
