"""Limits that count words or characters, in Chinese, Japanese and Thai."""

import textwrap

import pytest

from stream_app.documents import Document
from stream_app.pages.block import Block
from stream_app.pages.choosing import Chooser
from stream_app.pages.copies import second_copies
from stream_app.pages.fingerprint import fingerprint
from stream_app.pages.page import Page
from stream_app.pages.words import count_words
from stream_app.scoring.block_model import load_block_model
from tests.pages.reading import blocks_of, text_of
from tests.pages.test_furniture import cleaned, printed

CHINESE = (
    "市议会星期二决定修复河上的老桥，因为工程师在冬天发现两个石拱已经被洪水冲坏。"
    "工程将在明年春天开始，预计需要半年左右，许多店主担心这段时间顾客会明显减少。"
    "市长表示，政府会在下游搭建一座临时便桥，并且为受到影响的商户提供一定的补贴。"
    "这座桥建于三百多年以前，曾经是运送粮食和煤炭的唯一通道，如今只供行人使用。"
)
JAPANESE = (
    "市議会は火曜日、冬の洪水で二つの石のアーチが傷んだ古い橋を修理することを決めた。"
    "工事は来年の春に始まり、半年ほどかかる見込みで、店主たちは客が減ることを心配している。"
    "市長は、下流に仮の橋を架け、影響を受ける商店には補助金を出す方針だと説明した。"
    "この橋は三百年以上前に造られ、かつては米や石炭を運ぶただ一つの道であった。"
)
THAI = (
    "สภาเมืองมีมติเมื่อวันอังคารให้ซ่อมสะพานเก่าข้ามแม่น้ำหลังจากวิศวกรพบว่าซุ้มหินสองแห่งเสียหาย"
    "งานจะเริ่มในปีหน้าและใช้เวลาประมาณครึ่งปีเจ้าของร้านหลายคนกังวลว่าลูกค้าจะลดลงในช่วงนั้น"
)
TEXTS = {"Chinese": CHINESE, "Japanese": JAPANESE, "Thai": THAI}
each_text = pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)


def paragraphs(*texts):
    return [Block("paragraph", text, 0, 0) for text in texts]


def pages_of(text):
    """Three pages, each of which stops inside a sentence."""
    lines = textwrap.wrap(text * 4, 36)
    return ["\n".join(lines[at : at + 4]) + text[:5] for at in (0, 4, 8)]


def test_two_characters_count_as_a_word():
    assert count_words("Annual report, 2021") == count_words("年度报告，2021") == 3


@each_text
def test_wrapping_does_not_change_the_fingerprint(text):
    whole = fingerprint(paragraphs(text))
    assert fingerprint(paragraphs(textwrap.fill(text, 31))) == whole
    assert fingerprint(paragraphs(text[:40], "\u3000" + text[40:])) == whole
    assert fingerprint(paragraphs(text[1:])) != whole


@pytest.mark.parametrize("text", [CHINESE, JAPANESE], ids=["Chinese", "Japanese"])
def test_a_sources_line_break_adds_no_space(text):
    wrapped = textwrap.fill(text, 30, subsequent_indent="  ")
    assert text_of(f"<p>{wrapped}</p>") == text


def test_a_line_break_still_parts_names_and_latin_words():
    assert text_of("<p>王小明\n李华</p>") == "王小明 李华"
    assert text_of("<p>版权所有 © 二〇二四 市政工程管理局\n联系我们").endswith("管理局 联系我们")
    assert text_of(f"<p>{CHINESE}\nPython\n{CHINESE}") == f"{CHINESE} Python {CHINESE}"


@pytest.mark.parametrize(("first", "second"), [("１２", "３４"), ("Ｎｅｗ", "Ｙｏｒｋ")])
def test_a_line_break_parts_numbers_and_words_of_full_width(first, second):
    assert text_of(f"<p>{JAPANESE}{first}\n{second}") == f"{JAPANESE}{first} {second}"


@pytest.mark.parametrize(
    "text", ["๑๒ ๓๔", "12 ๓๔", "84㎡ 3억", "서울 ㈜한빛", "좋아요 ㅋㅋ", "84㎡|的房子", "ปี|๒๕๖๗"]
)
def test_boxes_part_numbers_and_korean_but_no_unspaced_words(text):
    boxes = "".join(f"<span>{part}</span>" for part in text.replace("|", " ").split())
    assert text_of(f"<div style='display:flex'>{boxes}</div>") == text.replace("|", "")


def test_a_wide_space_parts_two_numbers_in_the_fingerprint():
    wide, plain, fused = (fingerprint(paragraphs(f"12{gap}34")) for gap in ("\u3000", " ", ""))
    assert wide == plain != fused


@pytest.mark.parametrize("feed", ["\f", ""])
@pytest.mark.parametrize(
    ("text", "foot"),
    [(CHINESE, "第{}页"), (CHINESE, "第 {} 页"), (JAPANESE, "- {} -"), (THAI, "หน้า {}")],
    ids=range(4),
)
def test_page_numbers_go_and_no_space_is_added(text, foot, feed):
    pages = pages_of(text)
    result = cleaned(printed(lambda n, page: f"{page}\n\n{foot.format(n)}", pages, feed))
    assert result.replace("\n", "") == "".join(pages).replace("\n", "")
    assert "\n\n" not in result


@pytest.mark.parametrize("label", ["第{}章", "第 {} 条"])
def test_a_chapters_number_is_not_a_pages(label):
    text = printed(lambda n, page: f"{label.format(n)}\n\n{page}", pages_of(CHINESE))
    assert all(label.format(n) in cleaned(text) for n in (1, 2, 3))


def test_the_signatures_of_posts_stay():
    posts = [f"{(CHINESE * 2)[n : n + 150]}桥\n\n• isle24\n\n{CHINESE[:9]}\n" for n in range(4)]
    text = "".join(posts)
    assert cleaned(text) == text


def test_a_numbered_list_keeps_its_numbers():
    items = [f"{n} {CHINESE[n : n + 26 + n % 4 * 2]}桥" for n in range(1, 15)]
    assert cleaned("\n".join(items)) == "\n".join(items)


def test_a_running_head_weighs_in_the_kept_share_by_its_characters():
    head = "市政工程管理局老桥修复工程可行性研究报告"
    text = printed(lambda n, page: f"{page}\n\n© {head}\n\n{n}", pages_of(CHINESE))
    (page,) = Chooser(load_block_model(), clean=True).pages([Document(None, text)])
    assert head not in page.as_text().text
    assert page.kept_share == pytest.approx(len(page.as_text().text) / len(text), abs=0.05)


@each_text
def test_a_pull_quote_goes(text):
    quote = Block("quote", f"“{text[10:35]}”", 0, 0)
    assert second_copies([*paragraphs(text), quote], False) == {1}
    assert not second_copies([*paragraphs(text[:20] + text[40:]), quote], False)


def test_a_heading_that_opens_with_a_quoted_term_stays():
    heading = Block("heading", f"“{CHINESE[:3]}”{CHINESE[3:15]}", 0, 0)
    assert not second_copies([heading, *paragraphs(CHINESE)], False)


@each_text
def test_a_table_beside_a_sentence_is_not_scored(text):
    sentence = text[:60] if text is THAI else text[:20] + "。"
    blocks = blocks_of(f"<p>{sentence}<table><tr><td>a<td>1<tr><td>b<td>2</table>")
    assert Page("", blocks, is_markup=True).prose().text == sentence
