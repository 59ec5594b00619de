"""What tags, roles and classes mean to a reader on a wide screen. Any other tag is inline."""

from collections.abc import Mapping
from itertools import product

from stream_app.pages.traits import Style, Trait


def _by_name(table: Mapping[int, str]) -> dict[str, int]:
    flags: dict[str, int] = {}
    for flag, names in table.items():
        for name in names.split():
            flags[name] = flags.get(name, 0) | int(flag)
    return flags


def _each(pattern: str, *choices: str) -> str:
    return " ".join(pattern.format(*parts) for parts in product(*map(str.split, choices)))


TAG_TRAITS = _by_name(
    {
        Trait.BLOCK: (
            "address article aside blockquote body caption center dd details dialog dir div dl dt "
            "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html "
            "legend li listing main menu nav ol p plaintext pre search section summary table "
            "tbody td tfoot th thead tr ul xmp"
        ),
        Trait.LINE: "dd dt li tr",
        Trait.PARAGRAPH: "p",
        Trait.HEADING: "h1 h2 h3 h4 h5 h6",
        Trait.LIST: "dir dl menu ol ul",
        Trait.ITEM: "dd dt li",
        Trait.QUOTE: "blockquote",
        Trait.CAPTION: "caption figcaption",
        Trait.CODE: "listing plaintext pre xmp",
        Trait.TABLE: "table",
        Trait.TABLE_PART: "caption tbody td tfoot th thead tr",
        Trait.ROW: "tr",
        Trait.CELL: "td th",
        Trait.HEADER_CELL: "th",
        Trait.LINK: "a button",
        Trait.EMPHASIS: "b em i strong",
        Trait.FORMATTING: (
            "abbr acronym b bdi bdo big code dfn em font i ins kbd mark nobr rb ruby samp strong "
            "sub sup tt u var wbr"
        ),
        Trait.INLINE_CODE: "code samp tt",
        Trait.BREAK: "br",
        Trait.IMAGE: "iframe img video",
        Trait.CONTROL: "button input select textarea",
        Trait.MAIN: "h1 main",
        Trait.ARTICLE: "article",
        Trait.FORMULA_SOURCE: "math",
        # The last three wrap every page, so they tell nothing about a block.
        Trait.VOID: (
            "area base basefont bgsound br col embed frame hr img input keygen link meta param "
            "source track wbr body head html"
        ),
        Trait.RAW: "iframe noembed noframes plaintext script style textarea title xmp",
        Trait.ENDS_SIBLING: (
            "a button dd dt h1 h2 h3 h4 h5 h6 li rb rp rt tbody td tfoot th thead tr"
        ),
        Trait.FOREIGN: "datalist math select svg",
        Trait.SCOPE: "applet audio button canvas foreignobject noscript object template video",
    }
)
TAG_STYLES = _by_name(
    {
        Style.UNSEEN: (
            "annotation annotation-xml applet audio canvas datalist iframe meter mphantom noembed "
            "noframes object progress rp rt rtc script select style svg template textarea title "
            "video"
        ),
        Style.HIDDEN: "dialog noscript",
        Style.POPUP: "dialog",
        Style.POPUP_BODY: "tool-tip",
        Style.STRUCK: "del s strike",
        Style.RAISED: "sup",
        Style.LOWERED: "sub",
        Style.APART: "button",
        Style.NAMED: "a cite data label small time",
        Style.FORMULA: "mjx-container",
    }
)
# A tag ends, and is ended by, any other of its family.
FAMILIES = {"th": "td", "dt": "dd", "thead": "tbody", "tfoot": "tbody", "rp": "rt", "rb": "rt"}
FAMILIES |= {f"h{level}": "h1" for level in range(2, 7)}
# Publishers write MathML with the prefix of its namespace.
_MATHML = (
    "annotation annotation-xml math mfenced mfrac mmultiscripts mn mo mover mphantom mprescripts "
    "mroot mspace msqrt msub msubsup msup mtable mtext mtr munder munderover"
)
ALIASES = {f"{prefix}:{tag}": tag for prefix in ("m", "mml") for tag in _MATHML.split()}

ROLE_TRAITS = _by_name(
    {
        Trait.BLOCK | Trait.TABLE: "grid table",
        Trait.BLOCK | Trait.ROW: "row",
        Trait.BLOCK | Trait.CELL: "cell columnheader gridcell rowheader",
        Trait.HEADER_CELL: "columnheader rowheader",
        Trait.MAIN: "main",
        Trait.PRESENTATION: "none presentation",
    }
)
ROLE_STYLES = _by_name(
    {
        Style.UNSEEN: "doc-backlink doc-pagebreak",
        Style.FOLDED: "region tabpanel",
        Style.POPUP: "alertdialog dialog",
        Style.POPUP_BODY: "tooltip",
        Style.NOTE: "doc-footnote doc-noteref note",
        Style.FORMULA | Style.MATHEMATICAL: "math",
        Style.PULL_QUOTE: "doc-pullquote",
    }
)

_WIDE = "sm md lg xl"
_DISPLAYS = "block flex grid inline inline-block inline-flex table table-cell table-row"
# Under a variant for some width of screen, these undo a class that hides.
VARIANT_STYLES = _by_name(
    {Style.SHOWN: _each("{0} d-{0}", _DISPLAYS) + " contents not-sr-only visible"}
)
# Whole classes. They are those of the common frameworks, editors and code highlighters. None
# that hides prose is two letters long, since Medium makes up such classes.
CLASS_STYLES = _by_name(
    {
        Style.HIDDEN: (
            "a-hidden aok-hidden d-none display-none hidden hide invisible is-hidden is-invisible "
            "ng-hide tw-hidden u-display-none u-hidden u-hide uk-hidden w-condition-invisible "
            "desktop-hidden desktop-hide elementor-hidden-desktop hidden-desktop hidden-lg "
            "hide-desktop hide-for-large hide-for-medium hide-on-desktop is-hidden-desktop "
            "mobile-only only-mobile print-only show-for-small-only visible-print visible-xs "
            "visible-phone visible-xs-block visible-xs-inline sortkey "
            f"{_each('{0}:hidden d-{0}-none', _WIDE)}"
        ),
        Style.TAKES_ROOM: "invisible is-invisible opacity-0 scale-0",
        # An icon font draws a word such as "arrow_forward" as one picture.
        Style.SCREEN_READER: (
            "a11y a11y-hidden a11y-only a11y-text assistive clipped elementor-screen-only "
            "hide-text is-vishidden offleft u-vh wb-inv "
            + _each("material-{}{}", "icons symbols", "-outlined -rounded -sharp")
            + " material-icons"
        ),
        Style.FOLDED: "premium",
        Style.SHOWN: _each("d-{}-{}", _WIDE, _DISPLAYS),
        Style.UNSEEN: (
            "editsection fn-bracket furigana margin-toggle mw-editsection mw-cite-backlink "
            "ltx_note_mark ltx_note_type ltx_tag_note"
        ),
        Style.STRUCK: (
            "line-through strike strike-through strikeout strikethrough struck text-strike "
            "text-decoration-line-through"
        ),
        Style.RAISED: "align-super exponent sup super superscript",
        Style.LOWERED: "align-sub subscript",
        Style.APART: (
            "badge btn chip d-inline-block inline-block marginnote pill sidenote tag unit "
            + _each("{}-{}", "me ml mr ms mx pl pr px", "1 2 3 4")
        ),
        Style.NEW_LINE: "block d-block",
        Style.FLEX: "d-flex d-inline-flex flex grid inline-flex",
        Style.KEEPS_LINES: "whitespace-pre-line whitespace-pre-wrap",
        Style.PASTED: (
            "caps highlight hl normaltextrun pre s1 s2 s3 s4 smallcaps small-caps textrun"
        ),
        Style.FORMULA: (
            "katex mathjax mathjax_chtml mathjax_display mathjax_preview mathjax_svg "
            "mathjax_svg_display mjx-chtml mwe-math-element"
        ),
        Style.GUTTER: "gl ln lnt number-line select-none",
        Style.LINE_NUMBER: "blob-num crayon-nums hljs-ln-numbers ltx_tag_listingline",
        Style.CODE_LINE: "cm-line code-line ec-line line token-line",
        Style.CODE_BOX: (
            "cm-content codemirror-code crayon-table hljs-ln js-file-line-container "
            "ltx_lstlisting syntaxhighlighter w3-code"
        ),
    }
)
# Words, or pairs of them, anywhere in a class: "u-srOnly__x" has "sr-only".
WORD_STYLES = _by_name(
    {
        Style.SCREEN_READER: (
            "accessibility-text accessible-text assistive-text element-invisible for-sr "
            "hidden-visually hide-visually offscreen off-screen reader-only screen-reader "
            "screen-readers screenreader sr-only sr-text sronly visible-sr visually-hidden "
            "visuallyhidden"
        ),
        Style.FOLDED: (
            "accordion animated answer article-rest collapse collapsed collapsible expandable "
            "expanded faq full-text more-content more-text paywall read-more readmore show-more "
            "spoiler subscriber-only tab-content tab-pane tab-panel tabcontent tabs toggle wow "
            + _each("premium-{0} {0}-premium", "article body content only text")
        ),
        Style.POPUP: (
            "balloon definition flyout glossary hint hover-card hovercard modal popover popup "
            "rollover tip toggletip tooltip"
        ),
        Style.POPUP_BODY: (
            "popuptext tooltiptext "
            + _each("{}-{}", "popover tooltip", "body box bubble content inner popup text")
        ),
        Style.NOTE: (
            "endnote fnref footnote footnotes inline-note littlefoot margin-note marginnote "
            "noteref side-note sidenote"
        ),
        Style.CITATION: "citation cite fn ref reference",
        Style.GUTTER: "gutter gutters",
        Style.DROP_CAP: "drop-cap dropcap dropcaps first-letter firstcharacter initial lettrine",
        Style.MATHEMATICAL: "equation formula latex math tex",
        Style.LINE_NUMBER: (
            "line-no line-nr line-num line-number line-numbers lineno linenodiv linenos linenr "
            "linenum linenumber linenumbers"
        ),
        Style.PULL_QUOTE: "pull-quote pullquote",
        Style.FRACTION: "den denom denominator frac fraction sfrac",
    }
)
# Tags, and words or pairs of them in a class or an id. A CMP is a consent management platform.
CONSENT_DIALOGS = _each("{}-{}", "cmp consent cookie cookiebot gdpr", "dialog modal").split()
GALLERIES = ["carousel", "gallery", "lightbox", "slider", "slideshow"]
CAPTIONS = ["<figcaption", "caption"]
# Attributes that mean the same whatever their value. Webflow fades in what has `data-w-id`.
ATTRIBUTE_STYLES = _by_name(
    {
        Style.TOGGLE: "aria-controls aria-expanded",
        Style.FOLDED: "aria-labelledby data-w-id",
        Style.NEW_LINE: "data-selectable-paragraph",
        Style.NOTE: "data-footnote-ref",
    }
)
# In the order in which styles.pyx numbers the uses of a name.
NAME_STYLES = CLASS_STYLES, WORD_STYLES, ROLE_STYLES, VARIANT_STYLES, ATTRIBUTE_STYLES
