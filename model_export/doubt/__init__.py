"""The model that marks misread and misheard words."""
