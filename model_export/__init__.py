"""Training and evaluation: corpora and ratings in, a model bundle out."""
