"""Where crawlers put the text, the id and the URL. To support another crawler, add a row."""

from typing import Literal, NamedTuple

# "auto" is plain text unless it opens as HTML; "body" is the same, perhaps in base64.
Form = Literal["auto", "text", "html", "markdown", "body"]


class Shape(NamedTuple):
    """A shape is known by its text field alone. `repeated` fields may be arrays of strings."""

    text_field: str
    form: Form
    repeated: bool = False


# The first field that holds text wins, so extracted text comes before the page it came from.
SHAPES = (
    Shape("text", "auto"),  # Scrapy, StormCrawler tuples, trafilatura, Dolma, datatrove
    Shape("maintext", "text"),  # news-please
    Shape("markdown.raw_markdown", "markdown"),  # Crawl4AI
    Shape("markdown", "markdown"),  # Firecrawl
    Shape("content", "auto", repeated=True),  # Nutch, StormCrawler's index
    Shape("page_content", "auto"),  # LangChain
    Shape("raw_text", "text"),  # trafilatura
    Shape("html", "html"),  # Crawl4AI and Firecrawl without Markdown
    Shape("rawhtml", "html"),  # Firecrawl
    Shape("body", "body"),  # Scrapy Cluster
    Shape("payload", "auto"),  # Kafka Connect with a string schema
)

# Fields that wrap a record, or a list of them: Kafka Connect's and Firecrawl's.
ENVELOPES = ("payload", "data")

ID_FIELDS = ("id", "metadata.scrapeId")
URL_FIELDS = ("url", "response_url", "metadata.sourceURL", "metadata.url")
# trafilatura's and LangChain's URL, but also the name of a data set or a file.
URL_OR_NAME_FIELDS = ("source", "metadata.source")
STATUS_FIELDS = (
    "status_code",  # Scrapy Cluster, Crawl4AI
    "statusCode",
    "http_status",
    "status",  # Scrapy
    "metadata.statusCode",  # Firecrawl
    "metadata.status_code",
    "metadata.fetch.statusCode",  # StormCrawler
)
CHARSET_FIELD = "encoding"
