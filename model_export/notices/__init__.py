"""The model of notices: texts that are only a message from the site."""
