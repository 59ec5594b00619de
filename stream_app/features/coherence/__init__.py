"""The features of Burstein et al. (2013) and our further ones, for windows of sentences."""

# The bundle's file of LSA vectors, sentence-order weights and RST weights.
DISCOURSE_FILE = "discourse.npz"
