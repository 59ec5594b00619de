from stream_app.documents import Document
from stream_app.pages.choosing import visible_text


def test_markdown_loses_its_markup():
    markdown = (
        "---\ntitle: x\n---\n# A *title*\n\n"
        "> A `quote` &amp; [link](https://example.org)\n\n- one\n- two"
    )
    assert visible_text(Document(None, markdown, form="markdown")).split() == [
        "A",
        "title",
        "A",
        "quote",
        "&",
        "link",
        "one",
        "two",
    ]
