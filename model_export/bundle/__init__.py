"""Puts the models together: a whole rebuild in cached stages, or a refit on new ratings."""
