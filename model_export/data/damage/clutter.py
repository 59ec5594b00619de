"""Menus, link lists and listings, in place of prose or around it."""

from random import Random

from .kinds import Donors
from .pieces import borrowed, content_words, filled, listed, sentences, target_length

_LINKS = listed(
    """Home, About Us, Contact, Contact Us, Log in, Sign up, Register, My Account, Search, Menu,
    Skip to content, Privacy Policy, Terms of Use, Cookie Settings, Sitemap, Help, FAQ, Blog, News,
    Events, Careers, Press, Shop, Cart (0), Checkout, Wishlist, Gift Cards, Shipping & Returns,
    Products, Services, Pricing, Support, Downloads, Forum, Gallery, Videos, Archives, Categories,
    Tags, Next, Previous, Back to top, Read more, View all, Share, Print, Email, Subscribe, RSS,
    Newsletter, Follow us, Facebook, Twitter, Instagram, YouTube, LinkedIn, Leave a comment,
    Related posts, Most popular, Advertisement, All rights reserved, Accessibility, Sports,
    Business, Opinion, Travel, Health, Technology, Our Team, Donate, Store Locator, Sort by""",
    ",",
)
_MONTHS = listed(
    "January February March April May June July August September October November December"
)


def _menu(length: int, text: str, rng: Random, donors: Donors) -> str:
    topics = content_words(" ".join(borrowed(text, rng, donors, 2))) or list(_LINKS)

    def topic() -> str:
        return " ".join(rng.choices(topics, k=rng.randint(1, 3))).title()

    makers = (
        lambda: rng.choice(_LINKS),
        topic,
        lambda: f"{topic()} ({rng.randint(1, 200)})",
        lambda: f"{rng.choice(_MONTHS)} {rng.randint(2005, 2025)}",
    )
    weights = (rng.uniform(0.3, 3), rng.uniform(0, 2), rng.random() ** 4, rng.random() ** 4)
    items = filled(length, lambda: rng.choices(makers, weights)[0]())
    return rng.choice(("\n", "\n", "\n", "\n\n", " | ", " ", " » ", "\n• ", "\n- ", ". ")).join(
        items
    )


def menus(text: str, rng: Random, donors: Donors) -> str:
    return _menu(target_length(text), text, rng, donors)


def buried_in_menus(text: str, rng: Random, donors: Donors) -> str:
    """One sentence of prose in a page of links."""
    length = max(target_length(text), 100)
    before = rng.randint(10, length - 10)
    prose = " ".join(" ".join(sentences(text)[:1]).split()[:30])
    return "\n".join(
        (_menu(before, text, rng, donors), prose, _menu(length - before, text, rng, donors))
    )


def little_clutter(text: str, rng: Random, donors: Donors) -> str:
    """The whole text, with a few links before or after it."""
    length = max(2, round(len(text.split()) * rng.uniform(0.04, 0.14)))
    before = rng.randint(0, length)
    parts = (_menu(before, text, rng, donors), text, _menu(length - before, text, rng, donors))
    return "\n".join(part for part in parts if part)


def product_listing(text: str, rng: Random, donors: Donors) -> str:
    topics = content_words(text) or list(_LINKS)
    currency = rng.choice("$$£€")
    labels = rng.sample(
        listed("Add to cart, Quick view, In stock, Free shipping, Compare, Sale, Sold out", ","),
        rng.randint(0, 3),
    )
    gap = rng.choice(("\n", "\n", " ", " - "))

    def product() -> str:
        name = " ".join(rng.choices(topics, k=rng.randint(2, 6))).title()
        price = f"{currency}{rng.randint(1, 400)}.{rng.choice(('99', '00', '95', '50'))}"
        return gap.join((name, price, *labels))

    return "\n".join(filled(target_length(text), product))


def link_list(text: str, rng: Random, donors: Donors) -> str:
    topics = content_words(text.lower()) or ["index"]
    form = rng.choice(("{1}", "{0} {1}", "[{0}]({1})", '<a href="{1}">{0}</a>', "{0}: {1}"))

    def link() -> str:
        words = rng.choices(topics, k=rng.randint(1, 4))
        address = f"https://{rng.choice(topics)}.example.com/{rng.choice('-/_').join(words)}"
        return form.format(" ".join(words).title(), address + rng.choice(("", "/", ".html")))

    return rng.choice(("\n", "\n", " ")).join(filled(max(target_length(text) // 3, 25), link))
