"""Tables, markup, code and encoded data that an extractor took for text."""

import base64
from random import Random

from .kinds import Donors
from .pieces import content_words, filled, listed, runs, target_length, wrapped

_CODE = (
    listed(
        """var {a} = document.getElementById("{b}"); @ function {a}({b}, {c}) {{ return {b}[{n}]; }}
        @ if ({a} && !{b}.{c}) {{ window.{a} = {n}; }} @ $(".{a}-{b}").on("click", {c}); @ }});
        @ for (var i = 0; i < {a}.length; i++) {{ {b}.push({a}[i]); }}""",
        "@",
    ),
    listed(
        """.{a}-{b} {{ margin: {n}px auto; display: block; }} @ #{a} > .{b} {{ color: #{n}; }}
        @ .{a}:hover {{ font-size: {n}%; border: 0 !important; }} @ div.{c} {{ width: {n}px }}""",
        "@",
    ),
    listed(
        """{{"{a}": "{b}", "id": {n}, "{c}": null}}, @ "{a}_{b}": [{n}, true, "{c}"],
        @ "{a}": {{"type": "{b}", "{c}": false}},""",
        "@",
    ),
    listed(
        """<div class="{a} {b}-{c}"> @ </div> @ <li id="{a}-{n}"><a href="/{b}">{c}</a></li>
        @ <img src="/{a}/{n}.png" alt="{b}" /> @ <td width="{n}">&nbsp;</td> @ <!-- {a} -->""",
        "@",
    ),
    listed(
        """at org.{a}.{b}.run({c}.java:{n}) @ [{n}] WARN {a}.{b}: {c}=null status={n}
        @ GET /{a}/{b}?{c}={n} HTTP/1.1 200 @ File "/usr/lib/{a}/{b}.py", line {n}, in {c}""",
        "@",
    ),
)
_TAGS = (
    ('<span style="font-size:{n}px;color:#333">', "</span>"),
    ('<div class="col-{n} row"><p>', "</p></div>"),
    ('<font face="Arial" size="2"><b>', "</b></font>&nbsp;"),
    ('<td width="{n}" align="left">', "</td></tr><tr>"),
    ("{{\\rtlch\\f{n}\\fs24 ", "\\par}}"),
    ('[vc_column width="{n}"][vc_text]', "[/vc_text][/vc_column]"),
)


def number_table(text: str, rng: Random, donors: Donors) -> str:
    labels = content_words(text) or ["Total"]
    forms = rng.choices(
        ("{:.0f}", "{:.2f}", "{:.1f}%", "${:,.0f}", "-{:.3f}", "({:.0f})"), k=rng.randint(2, 9)
    )
    scale = rng.choice((1, 100, 100, 50_000))
    label_words = rng.randint(0, 3)
    gap = rng.choice((" ", " ", "\t", " | ", ",", "   ", "\n"))

    def row() -> str:
        label = " ".join(rng.choices(labels, k=label_words)).capitalize()
        return gap.join([label, *(form.format(rng.random() * scale) for form in forms)]).strip()

    heading = gap.join(rng.choices(labels, k=len(forms))).title()
    rows = [row() for _ in range(max(4, target_length(text) // (len(forms) + label_words)))]
    return rng.choice(("\n", "\n", "\n", " ")).join([heading, *rows])


def code_residue(text: str, rng: Random, donors: Donors) -> str:
    names = content_words(text.lower()) or ["item"]
    templates = rng.choice(_CODE)

    def line() -> str:
        a, b, c = rng.choices(names, k=3)
        return rng.choice(templates).format(a=a, b=b, c=c, n=rng.randint(0, 999))

    return rng.choice(("\n", "\n", " ", "")).join(filled(target_length(text), line))


def markup_residue(text: str, rng: Random, donors: Donors) -> str:
    """Every few words wrapped in tags."""
    tags = rng.sample(_TAGS, rng.randint(1, 3))
    words = text.split()
    parts = []
    for run in runs(words[: max(25, len(words) // 2)], rng, 1, rng.randint(2, 6)):
        opening, closing = rng.choice(tags)
        parts.append(opening.format(n=rng.randint(1, 40)) + " ".join(run) + closing)
    return rng.choice((" ", "\n", "")).join(parts)


def encoded_data(text: str, rng: Random, donors: Donors) -> str:
    """Base64, a hex dump or raw bytes, sometimes after a few words of prose."""
    data = rng.choice((text.encode(errors="replace"), rng.randbytes(len(text))))
    body = rng.choice(
        (
            base64.encodebytes(data).decode(),
            base64.b64encode(data).decode(),
            "\n".join(wrapped(data[: len(data) // 3].hex(" ", rng.choice((1, 2, 4))), 60)),
            rng.randbytes(len(text)).decode("cp1252", errors="replace"),
        )
    )
    return " ".join([*text.split()[: rng.choice((0, 0, 8, 20))], body])
