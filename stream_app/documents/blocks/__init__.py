"""HTML, Markdown and plain text to blocks: the pieces of a page that are kept or dropped whole."""
