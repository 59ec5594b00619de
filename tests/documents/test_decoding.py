import base64

import pytest

from stream_app.documents import MessageReader
from stream_app.documents.decoding import as_string
from tests.documents.samples import URL, warc_entry, warc_response

ACCENTED = "<p>The café’s owner — a naïve man — served crêpes.</p>" * 5
PAGES = {
    "stray byte": (ACCENTED.encode() + b"\xe9 ", None),
    "stray byte, declared": (b"<meta charset=utf-8>\xff" + ACCENTED.encode(), None),
    "stray byte, with a header": (b"\xff " + ACCENTED.encode(), "UTF-8"),
    "cut in a character": (ACCENTED.encode() + "—".encode()[:2], None),
    "meta unicode": (b"<meta charset=unicode>" + ACCENTED.encode(), None),
    "meta utf-16": (b"<meta charset=utf-16>" + ACCENTED.encode(), None),
    "meta latin-1": (b"<meta charset=iso-8859-1>" + ACCENTED.encode("cp1252"), None),
    "header over meta": (b"<meta charset=koi8-r>" + ACCENTED.encode("cp1252"), "latin1"),
    "mark over header": (ACCENTED.encode("utf-16"), "latin1"),
    "undeclared": (ACCENTED.encode("cp1252"), None),
    "late accents": (b"<p>plain</p>" * 20_000 + ACCENTED.encode() + b"<p>plain</p>" * 20_000, None),
}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_keeps_its_characters(name, request):
    if name == "stray byte":
        reason = "w3lib rules out UTF-8 at one stray byte in a page that declares no charset"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    page, charset = PAGES[name]
    assert ACCENTED in as_string(page, charset, "html")


UNDECLARED = [
    ("utf-8", "The ferry is back 😀"),
    ("utf-8", "Århus has a new ferry."),
    ("cp1252", "“It’s a café,” said the ferry’s owner."),
    ("cp1251", "Паром отправляется из гавани дважды в день."),
    ("shift_jis", "フェリーは一日に二回、港から出ています。"),
]


@pytest.mark.parametrize(("encoding", "text"), UNDECLARED)
@pytest.mark.parametrize("form", ["html", "text"])
def test_undeclared_bytes_are_read_alike_wherever_they_come(records, form, encoding, text):
    page = f"<p>{text}</p>" if form == "html" else text
    body, media_type = page.encode(encoding), "text/html" if form == "html" else "text/plain"
    files = {
        "a.html" if form == "html" else "a.txt": body,
        "a.warc": warc_response(body, f"Content-Type: {media_type}"),
        "b.warc": warc_entry("resource", body, media_type),
    }
    documents = [
        *(record.document for name in files for record in records(name, files[name])),
        MessageReader(format=form).read(body),
        MessageReader().read_record({"body": body}),
        MessageReader().read_record({"body": base64.b64encode(body).decode()}),
    ]
    assert [document.text for document in documents] == [page] * 6


def test_a_meta_tag_in_plain_text_declares_nothing(records):
    text = "Write `<meta charset=koi8-r>` at the top of Zoë’s page."
    (record,) = records("a.md", text.encode())
    assert record.document.text == MessageReader(format="markdown").read(text.encode()).text == text


def test_a_pages_domain_helps_the_guess(records):
    page = "<p>The ferry costs £5.</p>"
    entry = warc_entry("resource", page.encode("cp1252"), "text/html")
    (record,) = records("a.warc", entry.replace(URL.encode(), b"https://example.co.uk/"))
    assert record.document.text == page


def test_symbols_that_became_control_characters_do_not_make_a_text_binary(records):
    text = "\x02 Ferries \x02 Buses \x02 Trains\n" + "The ferry leaves at seven. " * 10
    assert [record.document.text for record in records("a.txt", text.encode())] == [text]


@pytest.mark.parametrize("url", [None, "https://shop.example.com/a.pl", "http://example.io"])
def test_a_price_in_pounds_stays_one_on_a_page_without_a_charset(url):
    page = "<html><p>The council’s new bridge will cost £5 million, and the path £40,000."
    assert as_string(page.encode("cp1252"), url=url) == page


def test_a_country_domain_says_which_encoding_is_likely():
    page = "<html><p>Łódź jest miastem w środkowej Polsce, położonym na Wyżynie Łódzkiej."
    assert as_string(page.encode("cp1250"), url="http://example.pl:80/") == page
