"""The reference tokeniser's tokens to sentences."""

from itertools import pairwise

from stream_app.analysis.language import ENGLISH
from stream_app.analysis.layout import MAX_SENTENCE_TOKENS, Ending, Listed, Shape

NARROWEST_WRAP, NARROWEST_PAGE, WIDEST_WRAP = 20, 36, 125


def size(token):
    return token.end - token.start


def is_mark(token, marks):
    return bool(token.shape & Shape.PUNCTUATION) and token.form[-1] in marks


def is_small(token):
    return bool(token.shape & Shape.WORD) and not token.shape & Shape.CAPITALISED


def is_label(token):
    """Such as 7, 12 or b."""
    return size(token) <= 2 if token.shape & Shape.NUMBER else size(token) == 1 and is_small(token)


def bullet_length(line):
    first, opened = line[0], int(is_mark(line[0], "("))
    if is_mark(first, "-—") or (first.shape & Shape.SYMBOL and not first.shape & Shape.ADDRESS):
        length = 1
    elif len(line) > opened + 1 and is_label(line[opened]) and line[opened + 1].form in (".", ")"):
        length = opened + 2
    else:
        return 0
    followed = len(line) > length and not line[length].shape & (Shape.JOINED | Shape.LINE_START)
    return length if followed else 0


def is_stopped(sentence):
    """Whether it ends in a stop, with or without closing quotes and brackets."""
    for token in reversed(sentence):
        if not (is_mark(token, "\"')]") and token.shape & Shape.JOINED):
            return is_mark(token, ".!?…")
    return False


def stop_ends_sentence(sentence, following, language):
    if following.shape & Shape.JOINED:
        return False
    if not (len(sentence) > 1 and sentence[-1].form == "." and sentence[-1].shape & Shape.JOINED):
        return not is_small(following)
    before = sentence[-2]
    if before.listed & Listed.ABBREVIATION:
        return False
    is_initial = (
        before.shape & Shape.WORD and size(before) == 1 and not before.shape & Shape.UNSPACED
    )
    if is_initial or (before.shape & Shape.NUMBER and size(before) <= language.ordinal_digits):
        opener = following.shape & Shape.CAPITALISED and following.listed & Listed.STOP
        return bool(opener) and size(following) > 1
    return language.stop_before_small or not is_small(following)


def is_wrap(last, following, width, page):
    runs_on = is_mark(last, ",") or (last.listed & Listed.CONNECTOR and is_small(last))
    if width >= NARROWEST_WRAP and (is_small(following) or runs_on):
        return True
    fills_page = width - 16 <= page <= width + size(following) + 10
    return NARROWEST_PAGE <= width <= WIDEST_WRAP and (is_mark(last, "-.") or fills_page)


def first_page_width(tokens):
    starts = [at for at, token in enumerate(tokens) if token.shape & Shape.LINE_START]
    for first, end in pairwise(at for at in starts if at < MAX_SENTENCE_TOKENS):
        width = tokens[end - 1].end - tokens[first].start
        if is_small(tokens[end]) and NARROWEST_PAGE <= width <= WIDEST_WRAP:
            return width
    return 0


def after_last_pause(sentence):
    for at in reversed(range(MAX_SENTENCE_TOKENS // 2 + 1, MAX_SENTENCE_TOKENS)):
        before, token = sentence[at - 1 : at + 1]
        if not token.shape & Shape.JOINED and (is_mark(before, ",;") or token.start > before.end):
            return at
    return MAX_SENTENCE_TOKENS


def split(tokens, language=ENGLISH):
    """(tokens, Ending flags) of each sentence. Bullets are left out."""
    if not tokens:
        return
    page, wraps, line_start = first_page_width(tokens), 0, tokens[0].start
    sentence, at, bullet = [], 0, bullet_length(tokens[:4])
    while at < len(tokens):
        if bullet:
            at += bullet
            tokens[at].shape |= Shape.LINE_START
        last, bullet, at = tokens[at], 0, at + 1
        sentence.append(last)
        stopped = is_stopped(sentence)
        line_end = Ending.LINE_END | Ending.TERMINATED * stopped
        if at == len(tokens):
            yield sentence, line_end
            return
        following = tokens[at]
        ending = Ending.TERMINATED * (stopped and stop_ends_sentence(sentence, following, language))
        if following.shape & Shape.LINE_START:
            width, line_start = last.end - line_start, following.start
            bullet = bullet_length(tokens[at : at + 4])
            new_item = bullet and not (page and is_small(tokens[at + bullet]))
            if ending or new_item or not is_wrap(last, following, width, page):
                ending = line_end
            elif is_small(following) and width >= NARROWEST_PAGE:
                page, wraps = width, 1
            elif (wraps := wraps + 1) > 4:
                page = 0
        if ending or len(sentence) == MAX_SENTENCE_TOKENS:
            cut = after_last_pause(sentence) if language.unspaced and not ending else len(sentence)
            yield sentence[:cut], ending or Ending.OVERLONG
            sentence = sentence[cut:]
