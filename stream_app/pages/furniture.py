"""Finds what printing added to plain text: running heads and feet, page and line numbers.

Headings, refrains and numbered steps also repeat or count up. What tells furniture from them is
that it stands inside sentences, so a line that never does is left alone unless it is plainly a
page number. A line that is seen once is no evidence.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress, groupby, pairwise, product, takewhile
from string import digits
from typing import NamedTuple

from stream_app.documents.files.pdf_hyphens import joints
from stream_app.pages.margins import margin_numbers, unfinished_lines
from stream_app.pages.words import UNSPACED, WIDE, count_words

Edit = tuple[int, int, str]
_Line = tuple[int, str]  # its start and its words
_Number = tuple[int, int, int]  # its value, start and end

_PIECE = 1 << 20  # characters that are searched at a time, which bounds the memory
_SHORTEST_PAGE, _LONGEST_PAGE = 120, 12_000  # characters
_MANY_PAGES = 100
_WIDEST_LINE = 130
_EDGE_LINES = 5  # Furniture takes fewer lines than this at each end of a page.
_MOST_MARKS = 30  # digits and marks that a head may have beyond those of its like on another page
_SURE_COUNT, _LEAST_COUNT = 12, 8  # numbered lines among others, and in a text that has few others
_YEARS = range(1700, 2100)

_LINE = re.compile(r"\S(?:[^\n\f]*\S)?")
_SENTENCE_END = re.compile(r"[.!?…:。！？][\"'”’»)\]」）]*$")
_OPEN_END = re.compile(r"(?:,|\b(?:the|an?|of|to|in|at|by|for|from|with|and|that))$")
_SMALL_WORD = re.compile(r"(?<!\S)[^\W\d_A-ZА-Я]+[-,;.]?(?!\S)")
_UNSPACED, _WIDE = re.compile(f"[{UNSPACED}]"), re.compile(f"[{WIDE}]+")
_CODE = re.compile(r"[={}_]|^(?:#|//|>)")

_NUMERAL = r"(\d{1,4}|[ivxl]{1,7}|[IVXL]{1,7})"
_PAGE_WORD = (
    r"(?i:page|pg|p|seite|p[aá]g(?:ina)?|blz|str(?:ona)?|стр(?:аница)?"
    r"|หน้า|第(?=.{1,6}[页頁]))\.? ?"
)
_OF_ALL = r"(?: ?(?:/|of|von|sur|de|di|van|z|из) ?[\divxl]{1,4}\b)"
_PAGE_NUMBERS = (
    re.compile(rf"\b{_PAGE_WORD}{_NUMERAL}(?![^\W页頁]|[.,])"),
    re.compile(rf"^[-–—~\[( ]*{_NUMERAL}(?![\w.,:])"),
    re.compile(rf"(?<![\w.,:]){_NUMERAL}{_OF_ALL}?[-–—~\]) ]*$"),
)
_PLAIN_PAGE_NUMBER = re.compile(
    r"(?m)(?<!\w)"  # This spares most characters both of the forms.
    rf"(?:{_PAGE_WORD}{_NUMERAL}(?:{_OF_ALL}| ?[\]页頁]? *\r?$)"
    rf"|^ *[-–—~] ?{_NUMERAL} ?[-–—~] *\r?$)"
)
# These words number the content, so the number after one is not the page's.
_LABEL = re.compile(
    r"(?i)(?!(?:chapter|appendix) .+ \d+$)"
    r"(?:chapter|part|book|section|article|act|scene|step|question|exercise|example|day|week"
    r"|fig(?:ure|ura)?|table|tab(?:elle|leau|la)|plate|appendix|note|no|kapitel|chapitre"
    r"|cap[ií]t[uo]lo|abbildung|глава)\.? ?(?:\d|[ivxl]+\b)"
)
_BESIDE_PAGE_NUMBER = re.compile(r"[\[(\]) ]*|/ ?\d+|.*[^\W\d].*")
_NUMERALS_AND_MARKS = re.compile(r"[\W\d]+|\b[ivxlIVXL]+\b")
# After an unfinished line come a few others, and one that opens small and ends the sentence.
_INTERRUPTION = re.compile(
    r"\n(?<=[^\n.!?:。][^\n.!?:。A-Z]\n)(?P<lines>(?:\s{0,200}+"
    rf"(?:[^\sa-zß-ÿа-я{UNSPACED}]|page |p\. |http|www|(?:第|หน้า) ?\d|[ivxl]{{1,7}}(?=\r?\n))"
    r".{0,130}+\n){1,4}+)(?P<blank>\s{0,200}+)"
    rf"(?=[a-zß-ÿа-я][^.!?]{{0,400}}+[.!?](?!\w)|[{UNSPACED}])(?P<next>.{{1,200}})"
)
_LONE_NUMBER = re.compile(rf"[-–—~\s]*+(?:{_PAGE_WORD})?\d{{1,4}}{_OF_ALL}?[-–—~\s页頁]*+")
_SET_OFF_NUMBER = re.compile(r"[|•·] \d+$|^\d+ [|•·]")
_CITED_PAGE = re.compile(r"\b(?:page|p\.) \d+\s*$")
_FULL_STOP = re.compile(r"[.!?。](?:(?<=。)|(?<=\w.)\W{0,2} [^a-z])")  # A mark first is quickest.
_PAGE_END = re.compile(r"\s{0,9}(?:.{1,130}\s{0,9})?(?:\f|\Z)")


def find_furniture(text: str) -> list[Edit]:
    """Sorted, disjoint edits (start, end, replacement) that remove it and rejoin the text."""
    edits: list[Edit] = []
    start, size = 0, len(text) // (len(text) // _PIECE + 1)
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        edits += ((start + a, start + b, new) for a, b, new in _edits(text[start:end]))
        start = end
    return edits


def _edits(text: str) -> Iterator[Edit]:
    lines = text.replace("\f", "\n")
    if not 0 < lines.count("\n") < len(text) / 8:
        return  # One line, or lines too short for prose.
    numbers = _line_numbers(text, *margin_numbers(lines))
    if numbers:
        # Spaces in their stead keep the offsets, and let the sentences be seen.
        parts: list[str] = []
        done = 0
        for start, end, _ in numbers:
            parts += text[done:start], re.sub(r"\d", " ", text[max(start, done) : end])
            done = max(end, done)
        text = "".join(parts) + text[done:]
    breaks = _form_feeds(text) or _guess_breaks(text)
    edits = numbers + _mend_words(text, list(_Pages(text, breaks).edits())) if breaks else numbers
    edits.sort(key=lambda edit: (edit[0], -edit[1]))
    done = 0
    for start, end, new in edits:
        if end > done:  # The edit of a page break takes in the line numbers beside it.
            yield max(start, done), end, new
            done = end


def _mend_words(text: str, edits: list[Edit]) -> list[Edit]:
    """An edit that opens with a hyphen joins a word, and spares the hyphen if the word has one."""
    broken = [edit for edit in edits if edit[0] and text[edit[0]] == "-"]
    if not broken:
        return edits
    edges = [0, *(at for edit in broken for at in edit[:2]), len(text)]
    parts = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    mended = {
        (start, end, new): (start + bool(joint), end, "\n" * (len(joint) > 1))
        for (start, end, new), joint in zip(broken, joints(parts), strict=True)
    }
    return [mended.get(edit, edit) for edit in edits]


def _is_prose(line: str) -> bool:
    end = " ".join(line[-_WIDEST_LINE:].split())
    if not end.isascii() and len(_UNSPACED.findall(end)) > 12:
        return True
    if len(end) < 25 or _CODE.search(end):
        return False
    small = _SMALL_WORD.findall(end)
    return len(small) > 2 or sum(map(len, small)) > len(end) / 4


def _is_small(line: str) -> bool:
    """Whether the line opens with a small letter, or one of a script without capitals."""
    return line[:1].isalpha() and not line[0].isupper()


def _runs_on(before: str, after: str) -> bool:
    """Whether one sentence goes from the first line into the second."""
    last = before[-1:]
    goes_on = _is_small(after) and (last.isalnum() or last in ",，、-\xad" or _UNSPACED.match(last))
    return bool(goes_on or _OPEN_END.search(before[-6:])) and _is_prose(before)


# Running heads, feet and page numbers


def _form_feeds(text: str) -> list[int]:
    if "\f" not in text or text.count("\f") > len(text) / 30:
        return []
    breaks = [match.start() for match in re.finditer("\f", text)]
    return breaks if text[: breaks[-1]].strip() and text[breaks[0] :].strip() else []


def _guess_breaks(text: str) -> list[int]:
    """Where pages meet in a text without form feeds: at lines like those that split a sentence."""
    splitting = list(_splitting_lines(text))
    weights, seeds = {at: weight for at, _, weight in splitting}, {line for _, line, _ in splitting}
    end = len(text.rstrip())
    last = text[text.rfind("\n", 0, end) + 1 : end].lstrip()
    if len(last) < _WIDEST_LINE and (last.isdigit() or _PLAIN_PAGE_NUMBER.search(last)):
        weights[end - len(last)] = 0.5 if last.isdigit() or _CITED_PAGE.search(last) else 1
        seeds.add(last)
    if sum(weights.values()) < 1:
        return []
    # The whole text is read only for a line that could lead to another page's.
    if len(seeds) <= 20:
        seeds = {line for line in seeds if text.count(line) > 1 or any(_page_numbers(line))}
    if not seeds:
        return []
    runs, starts = _recurring_lines(text, seeds), []
    bare = sum(line.isdigit() for run in runs for _, line in run)
    for run in runs:
        weight = sum(weights.get(at, 0) for at, _ in run)
        if weight >= 1 and _marks_pages(text, end, run, weight, bare):
            # A section's heading can carry on the count, but its words do not come back.
            words = Counter(line.lstrip(digits) for _, line in run)
            for at, line in run:
                if at in weights or not re.match(r"\d+ ", line) or words[line.lstrip(digits)] > 1:
                    starts.append(at)
    return [b for a, b in pairwise([-_SHORTEST_PAGE, *sorted(starts)]) if b - a >= _SHORTEST_PAGE]


def _marks_pages(text: str, end: int, run: list[_Line], weight: float, bare: int) -> bool:
    """Whether enough of the run splits sentences. `bare` counts the text's lines of digits."""
    line = run[0][1]
    inner = sum(_WIDEST_LINE < at < end - len(line) - _WIDEST_LINE for at, _ in run)
    if len(run) == 1 or _PLAIN_PAGE_NUMBER.search(line):
        return len(run) > 1
    if line != run[1][1]:
        # Among the cells of a table, a few count up by chance.
        return weight > min(max(inner, bare * line.isdigit()) / 4, 2)
    # Words that only repeat prove least. A quoted passage repeats with the words before it.
    pages = [b - a for (a, _), (b, _) in pairwise(run)]
    return (
        len({text[max(at - 40, 0) : at] for at, _ in run}) == len(run)
        and max(pages) < 4 * min(pages)
        and weight >= inner / 3
        and weight + len(run) - inner > 1
    )


def _splitting_lines(text: str) -> Iterator[tuple[int, str, float]]:
    """The lines that stand inside a sentence and are no part of it: offset, words and weight."""
    gaps = list(filter(None, map(partial(_INTERRUPTION.match, text), unfinished_lines(text))))
    # More of them than a long text could have pages are the rows of a table.
    for gap in gaps if len(gaps) < _MANY_PAGES + len(text) / _SHORTEST_PAGE / 2 else ():
        between, after = gap["lines"], gap["next"].rstrip()
        if not (after[0].islower() or _LONE_NUMBER.fullmatch(between)):
            continue  # Without capitals, any line seems to go on with the one before.
        above = text[max(gap.start() - 2 * _WIDEST_LINE, 0) : gap.start()].rsplit("\n", 2)
        before, earlier = above[-1].strip(), "".join(above[-2:-1]).strip()
        is_apart = between.lstrip(" \r")[0] == "\n" or "\n" in gap["blank"]
        is_long = min(map(len, between[:-1].split("\n"))) > 0.7 * len(before)
        if not is_apart and (is_long or _CITED_PAGE.search(between)):
            continue
        # In wrapped text, nothing else explains a short line.
        is_wrapped = len(before) < _WIDEST_LINE and any(
            abs(len(before) - len(line)) < len(before) / 5 and goes_on
            for line, goes_on in ((earlier, _is_small(before)), (after, after[-1] not in ".!?"))
        )
        is_plain = _PLAIN_PAGE_NUMBER.search(between)
        has_number = is_apart and after[0].islower() and re.search(r"\d", between)
        if not (is_wrapped or is_plain or has_number):
            continue
        lines = list(_LINE.finditer(text, *gap.span("lines")))
        could_be = is_plain or all(_could_be_head(line[0]) for line in lines)
        if could_be and _runs_on(before, after):
            weight = 1 if is_plain or is_wrapped else 0.5 * (len(lines) < 3)
            yield from ((line.start(), line[0], weight) for line in lines)


def _recurring_lines(text: str, seeds: set[str]) -> list[list[_Line]]:
    """The lines that are like a seed, in runs that repeat or count up."""
    shapes = {_NUMERALS_AND_MARKS.sub("", line) for line in seeds}
    longest = max(map(len, seeds)) + _MOST_MARKS
    # Left and right heads share nothing but the count.
    sides = {(line[0].isdigit(), line[-1].isdigit()) for line in seeds}
    sides &= {(True, False), (False, True)}
    runs: list[list[_Line]] = []
    latest: dict[str | int, list[_Line]] = {}  # by a run's last line, and its number
    for line in _LINE.finditer(text):
        words, at = " ".join(line[0].split()), line.start()
        is_partner = len(words) < 60 and (words[-1].isdigit(), words[0].isdigit()) in sides
        shape = len(words) < longest and _NUMERALS_AND_MARKS.sub("", words[:_WIDEST_LINE])
        if not (is_partner or shape in shapes):
            continue
        is_equation = re.fullmatch(r"\(\d+\)", words)
        numbers = [number for number, _ in _page_numbers(words) if not is_equation]
        keys: list[str | int] = [number - back for back in (1, 2) for number in numbers]
        if any(map(str.isalpha, words)):
            keys.append(words)
        near = (latest[key] for key in keys if key in latest)
        run = next((run for run in near if _SHORTEST_PAGE < at - run[-1][0] < _LONGEST_PAGE), None)
        if run is None:
            runs.append(run := [])
        run.append((at, words))
        latest |= dict.fromkeys([words, *numbers], run)
    return runs


def _page_numbers(line: str) -> Iterator[tuple[int, str]]:
    """Each number in the line that could be its page's, with the rest of the line."""
    label = _LABEL.match(line)
    for pattern in _PAGE_NUMBERS:
        if (match := pattern.search(line)) and not (label and match.start(1) < label.end()):
            number = int(match[1]) if match[1].isdigit() else _roman(match[1])
            rest = (line[: match.start(1)] + line[match.end(1) :]).strip(" |•·-–—~")
            is_name = match[1].isupper() and pattern is not _PAGE_NUMBERS[0] and len(rest) > 2
            if _BESIDE_PAGE_NUMBER.fullmatch(rest) and not (number in _YEARS or is_name):
                yield number, rest


def _roman(numeral: str) -> int:
    values = [{"i": 1, "v": 5, "x": 10, "l": 50}[letter] for letter in numeral.lower()]
    return sum(-a if a < b else a for a, b in pairwise([*values, 0]))


class _Series(NamedTuple):
    """What a line has in common with its fellows on other pages."""

    words: str | None  # None stands for any, as in heads that name the section.
    offset: int | None  # The line's number less that of its page, if it has one.


class _Pages:
    """The lines of a text by page. A line is known by its index."""

    def __init__(self, text: str, breaks: Sequence[int]) -> None:
        self.text = text
        self.spans = [line.span() for line in _LINE.finditer(text)]
        self.lines = [" ".join(text[start:end].split()) for start, end in self.spans]
        self.page_of = [bisect_right(breaks, start) for start, _ in self.spans]
        self.pages = [
            list(page) for _, page in groupby(range(len(self.lines)), self.page_of.__getitem__)
        ]
        self.counts = Counter(self.lines)
        self.series = self._recurring()

    def edits(self) -> Iterator[Edit]:
        furniture = self._furniture()
        body = [at for at in range(len(self.lines)) if at not in furniture]
        if body and body[0]:
            yield 0, self._line_start(body[0]), ""
        for before, after in pairwise(body):
            is_break = "\f" in self.text[self.spans[before][1] : self.spans[after][0]]
            if after > before + 1 or (is_break and self._splits(before, after)):
                yield self._join(before, after)
        if body and body[-1] + 1 < len(self.lines):
            yield self.spans[body[-1]][1], len(self.text), ""

    def _recurring(self) -> dict[_Series, list[int]]:
        """The lines near a page's edge that come back within two pages, as left heads do."""
        series: dict[_Series, list[int]] = defaultdict(list)
        for page in self.pages:
            for key, at in dict.fromkeys(self._candidates(page)):
                series[key].append(at)
        recurring = {}
        for key, lines in series.items():
            pages = {self.page_of[at] for at in lines}
            near = [at for at in lines if pages & {self.page_of[at] + n for n in (-2, -1, 1, 2)}]
            if key.words is None and all(re.match(r"\d+ ", self.lines[at]) for at in near):
                continue  # Footnotes and sections begin with a number, but only left heads do.
            # A speaker's name or a subheading also stands inside pages.
            if near and self.counts[key.words or ""] <= 1.25 * len(pages) + 1:
                recurring[key] = near
        return recurring

    def _candidates(self, page: list[int]) -> Iterator[tuple[_Series, int]]:
        short = 0.8 * max(len(self.lines[at]) for at in page)
        numbered = defaultdict(set)
        for at in sorted({*page[:_EDGE_LINES], *page[-_EDGE_LINES:]}):
            line = self.lines[at]
            if len(line) > 2 * _WIDEST_LINE or (_is_small(line) and _is_prose(line)):
                continue
            if any(map(str.isalpha, line)) and not (_is_small(line) and line[-1] in ");{"):
                yield _Series(line, None), at
            for number, words in _page_numbers(line):
                if len(words) > 20 and _PLAIN_PAGE_NUMBER.search(line):
                    words = re.sub(r"\d", "", words)  # A court's stamp counts the pages twice.
                yield _Series(words, number - self.page_of[at]), at
                numbered[number - self.page_of[at]].add(at)
        for offset, (at, *others) in numbered.items():
            line = self.lines[at]
            is_alone = not others and at in (page[0], page[-1]) and len(line) < short
            if is_alone and _could_be_head(line) and not re.match(r"\d*[13579] ", line):
                yield _Series(None, offset), at

    def _furniture(self) -> set[int]:
        suspects = {at for lines in self.series.values() for at in lines}
        splitting: set[int] = set()
        for page, following in pairwise(self.pages):
            before = page[-1] - len(_edge(page[::-1], suspects))
            after = following[0] + len(_edge(following, suspects))
            if before >= 0 and after < len(self.lines) and self._splits(before, after):
                splitting.update(range(before + 1, after))
        heads = {at for page in self.pages for at in _edge(page, suspects)}
        feet = {at for page in self.pages for at in _edge(page[::-1], suspects)}
        ends = (at for page in self.pages for at in (page[0], page[-1]))
        proven = splitting | set(filter(self._names_its_page, ends))
        for key, lines in self.series.items():
            lines = [at for at in lines if at in heads or at in feet or at in splitting]
            if lines and (splitting.intersection(lines) or self._is_plain(key, lines, feet)):
                proven.update(lines)
        edges = (side for page in self.pages for side in (page, page[::-1]))
        furniture = {at for side in edges for at in _edge(side, proven)}
        return furniture - set(self._last_copies(furniture, heads, splitting))

    def _names_its_page(self, at: int) -> bool:
        match = _PLAIN_PAGE_NUMBER.fullmatch(line := self.lines[at])
        number = str(self.page_of[at] + 1)
        return bool(match and number in match.groups()) and not _CITED_PAGE.match(line)

    def _last_copies(self, gone: set[int], heads: set[int], splitting: set[int]) -> Iterator[int]:
        """A head may be a title and a foot a warning, so each stays once outside a sentence."""
        numbered = {at for key, run in self.series.items() if key.offset is not None for at in run}
        for key, lines in self.series.items():
            free = [at for at in lines if at not in splitting and at not in numbered]
            if key.offset is not None or not free or "©" in self.lines[free[0]]:
                continue
            if free[0] == lines[0] and free[0] in heads:
                yield free[0]
            elif len(gone.intersection(lines)) == self.counts[self.lines[free[0]]]:
                yield free[-1]

    def _splits(self, before: int, after: int) -> bool:
        return _runs_on(self.lines[before], self.lines[after])

    def _is_plain(self, key: _Series, lines: list[int], feet: set[int]) -> bool:
        """Whether these lines are furniture although none of them splits a sentence."""
        line = self.lines[lines[0]]
        words = count_words(" ".join(re.findall(r"[^\W\d]{2,}", key.words or "")))
        if key.words is None or len(lines) < 2:
            return False
        if key.offset is not None:
            is_foot = 2 * len(feet.intersection(lines)) >= len(lines)
            is_set_off = _PLAIN_PAGE_NUMBER.search(line) or _SET_OFF_NUMBER.search(line)
            return bool(is_set_off) or (is_foot and not words)
        inward = (self.lines[at + 1] for at in lines if at not in feet)
        is_regular = 2 * len(lines) + 1 >= len(self.pages) and words > 1 and _could_be_head(line)
        return is_regular and ("©" in line or any(map(_is_prose, inward)))

    def _join(self, before: int, after: int) -> Edit:
        end, start = self.spans[before][1], self.spans[after][0]
        last, first = self.lines[before], self.lines[after]
        if last[-1] in "-\xad" and last[-2:-1].isalnum() and first[0].isalnum():
            return end - 1, start, ""
        if _WIDE.fullmatch(last[-1] + first[0]) and self._splits(before, after):
            return end, start, ""
        ends_paragraph = _SENTENCE_END.search(last[-6:]) and not first[0].islower()
        return end, self._line_start(after), "\n\n" if ends_paragraph else "\n"

    def _line_start(self, at: int) -> int:
        """Where the line's indentation begins."""
        return _widened(self.text, *self.spans[at], " \t")[0]


def _edge(side: Sequence[int], chosen: set[int]) -> Sequence[int]:
    """The chosen lines at one end of a page. Too many of them are repeated content."""
    edge = list(takewhile(chosen.__contains__, side[:_EDGE_LINES]))
    return edge if len(edge) < _EDGE_LINES else []


def _could_be_head(line: str) -> bool:
    if "©" in line or "://" in line or line.startswith("www."):
        return True
    is_sentence = line[-1] in ",;:!?.，；：！？。" and not line.lower().endswith(
        (" al.", " ltd.", " inc.")
    )
    is_small = line[0].islower() and not re.match(r"[ivxl]+\b", line)
    return not (is_sentence or is_small or _LABEL.match(line) or _CODE.search(line))


# Line numbers


def _line_numbers(text: str, margins: Sequence[list[_Number]], long_lines: int) -> list[Edit]:
    edits: dict[int, Edit] = {}
    left, right = margins  # A number that is alone on its line stands in both.
    for numbers, step in product([left] if left == right else margins, (1, 5)):
        if step * len(numbers) < _LEAST_COUNT or len(numbers) > 8 * long_lines:
            continue  # Too few, or those of a table.
        for run in _numbering(text, _counting_runs(numbers, step), step, long_lines):
            for start, edit in _removals(text, run):
                edits.setdefault(start, edit)
    return sorted(edits.values())


def _counting_runs(numbers: list[_Number], step: int) -> list[list[_Number]]:
    """The numbers that count up by `step`, with no more than a page break between them."""
    runs: list[list[_Number]] = []
    awaiting: dict[int, list[_Number]] = {}
    for number in numbers:
        value, start, _ = number
        if value % step == 0:
            run = awaiting.pop(value, None)
            if run is None or start - run[-1][2] > _reach(step):
                runs.append(run := [])
            run.append(number)
            awaiting[value + step] = run
    return runs


def _reach(step: int) -> int:
    return (step + _EDGE_LINES) * _WIDEST_LINE


def _numbering(
    text: str, runs: list[list[_Number]], step: int, long_lines: int
) -> Iterator[list[_Number]]:
    """The runs that number lines. Where each page starts again, one vouches for the next."""
    shortest = 4 if step == 1 else 2
    # A few quantities may open lines by chance, but then most lines of the text have none.
    count = step * sum(len(run) for run in runs if len(run) >= shortest)
    if count < _LEAST_COUNT:
        return
    if 2 * count < long_lines:
        shortest = -(-_SURE_COUNT // step)
    proven = [len(run) >= shortest and _numbers_prose(text, run, step) for run in runs]
    if not any(proven):
        return
    pages = [at for at, run in enumerate(runs) if run[0][0] == step]
    for order in pages, pages[::-1]:
        trusted = None
        for at in order:
            if trusted is not None and not proven[at]:
                first, second = runs[min(at, trusted)], runs[max(at, trusted)]
                proven[at] = (
                    0 < second[0][1] - first[-1][2] < 2 * _reach(step)
                    and (len(runs[at]) > 1 or step > 1)
                    and _is_evenly_spaced(text, runs[at], step)
                )
            trusted = at if proven[at] else trusted
    yield from compress(runs, proven)


def _is_evenly_spaced(text: str, run: list[_Number], step: int) -> bool:
    """Whether `step` lines part most of the numbers, with or without the blank ones."""
    parts = [text[end:start] for (_, _, end), (_, start, _) in pairwise(run)]
    parts = [part for part in parts if "\f" not in part]
    even = 0
    for part in parts:
        has_line = part.lstrip(" \r")[:1] == part.rstrip(" \t")[-1:] == "\n"
        breaks = part.count("\n")
        even += step in (breaks, breaks - has_line, len(_LINE.findall(part)))
    return 3 * even >= 2 * len(parts)


def _numbers_prose(text: str, run: list[_Number], step: int) -> bool:
    """Whether the numbers stand beside wrapped sentences, unlike those of a list or a table."""
    (first, start, _), end = run[0], run[-1][2]
    if first in _YEARS and len(run) < 50:
        return False
    between = [text[a:b].strip() for (_, _, a), (_, b, _) in pairwise(run)]
    lines = [line for part in between for line in _LINE.findall(part)]
    count = step * len(run)
    if 4 * between.count("") > 3 * len(between):
        # A page's numbers can also come in one column, before or after its text.
        following = _LINE.findall(text, end, end + _reach(count))
        sides = [[*lines, *following][:count]]
        if _PAGE_END.match(text, end):
            preceding = _LINE.findall(text, max(start - _reach(count), 0), start)
            sides.append([*preceding, *lines][-count:])
        return len(run) >= 4 and count >= 8 and any(_is_wrapped(side, count) for side in sides)
    if not _is_evenly_spaced(text, run, step):
        return False
    following = _LINE.findall(text, end, end + 2 * _WIDEST_LINE)
    if step == 1:
        # Only a number inside a sentence counts, since an item of a list may be wrapped too.
        return _is_wrapped([*(part for part in between if "\n" not in part), *following[:1]], count)
    if sum(line[0].isdigit() or line[-1].isdigit() for line in lines) > len(lines) / 3:
        return False
    is_verse = len(run) > 2 and sum(map(_is_prose, lines)) > len(lines) / 2
    return is_verse or _is_wrapped([*lines, *following[:2]], len(lines))


def _is_wrapped(lines: list[str], of: int) -> bool:
    """Whether sentences run from line to line at one width, and end."""
    if not _FULL_STOP.search(" ".join(lines)):
        return False
    widths = [len(a) for a, b in pairwise(lines) if a[-1:].isalpha() and b and _runs_on(a, b)]
    if len(widths) < 2 or max(widths) > 2 * _WIDEST_LINE:
        return False
    widest = sorted(map(len, lines))[len(lines) * 9 // 10]
    # Any line of Chinese seems to run on, but those that were wrapped are all but equal.
    full = sum(width > (0.95 if _WIDE.search(lines[0]) else 0.75) * widest for width in widths)
    return full >= max(2, of / 6, 0.7 * len(widths))


def _removals(text: str, run: list[_Number]) -> Iterator[tuple[int, Edit]]:
    """Each number's start, and the edit that takes it out with the space around it."""
    spans = [_widened(text, start, end, " \t") for _, start, end in run]
    alone = [text[a - 1 : a] in "\n\f" and text[b : b + 1] in "\r\n\f" for a, b in spans]
    # Among numbers that stand beside text, one that stands alone numbers a blank line, which stays.
    have_lines = 2 * sum(alone) > len(run)
    for number, (start, end), is_alone in zip(run, spans, alone, strict=True):
        new = ""
        if is_alone and have_lines:
            above, end = _widened(text, start, end, "\r\n")
            before = text[max(above - _WIDEST_LINE, 0) : above].rpartition("\n")[2]
            if _runs_on(before.rstrip(), "a"):
                start, new = above, "\n"
        yield number[1], (start, end, new)


def _widened(text: str, start: int, end: int, over: str) -> tuple[int, int]:
    before, after = text[max(start - 200, 0) : start], text[end : end + 200]
    start -= len(before) - len(before.rstrip(over))
    return start, end + len(after) - len(after.lstrip(over))
