"""The passages of an article that trafilatura leaves out.

It stops after the first block of a split article or a live blog, and drops some lists and linked sentences. A site sets
all of an article's paragraphs in the same markup, so those that were found show what the others look like.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import Any

PROSE_CHARS = 60  # a shorter text may be a label, and says nothing about the article's markup

_HEADINGS = ("h2", "h3", "h4")
_LISTS = ("ul", "ol")
_PASSAGES = ("p", "li", "div", *_HEADINGS)
_SENTENCE_END = re.compile(r"""(?<!\.\.)[.!?。！？।؟]["'”’»)]*$""")
_FURNITURE = re.compile(
    r"comment(?!ary)|related|teaser|promo|newsletter|footer|sidebar|share|caption|hidden|display: ?none", re.I
)


def shown_text(node: Any) -> str:
    return " ".join("".join(node.xpath(".//text()[not(parent::script or parent::style)]")).split())


def is_links(node: Any, label_chars: int = 0) -> bool:
    linked = sum(len("".join(link.text_content().split())) for link in node.iter("a"))
    return linked > 0.6 * (len("".join(node.text_content().split())) - label_chars)


def with_lost_passages(tree: Any, paragraphs: list[str], live: bool) -> list[str]:
    """`paragraphs`, with each lost passage after the one that it follows in the page."""
    places = {_letters(text): place for place, text in enumerate(paragraphs)}
    nodes = [node for node in tree.iter(*_PASSAGES) if next(node.iterdescendants(*_PASSAGES), None) is None]
    letters = {node: _letters(node.text_content()) for node in nodes}
    prose = [node for node in nodes if letters[node] in places and len(letters[node]) >= PROSE_CHARS]
    prose = [node for node in prose if node.tag in ("p", "div") and not is_links(node)]
    if not prose:
        return paragraphs
    settings = {(_setting(node.getparent()), _kind(node)) for node in prose}
    containers = {container for container, _ in settings}
    around = {ancestor for node in prose for ancestor in node.iterancestors()}
    posts = _posts(tree) if live else set()
    frame = _frame(prose[0])

    @cache
    def is_foreign(node: Any) -> bool:
        """Whether it is, or lies in, another article or the page's furniture."""
        if node in around:
            return frame is not node and frame not in node.iterancestors()
        return node is None or is_foreign(node.getparent()) or _stands_apart(node)

    def belongs(node: Any) -> bool:
        if is_foreign(node.getparent()):
            return False
        holder = next(node.iterancestors(*_LISTS), node) if "li" in (node.tag, node.getparent().tag) else node
        container = _setting(holder.getparent())
        is_paragraph = holder.tag not in (*_LISTS, *_HEADINGS)
        alike = (container, _kind(node)) in settings if is_paragraph else container in containers
        if not (alike or (node.tag != "div" and posts and not posts.isdisjoint(node.iterancestors()))):
            return False
        if _stands_apart(node):
            return False
        if holder.tag in _LISTS:
            return not is_links(holder)
        if node.tag in _HEADINGS:
            return not is_links(node)
        text = shown_text(node)
        if is_links(node):  # a headline has no full stop
            return len(text) >= PROSE_CHARS and text.rstrip("\"'”’»)").endswith((".", "。"))
        return len(text) >= 2 * PROSE_CHARS or _SENTENCE_END.search(text) is not None

    known, after, place, heading = _letters("".join(paragraphs)), defaultdict(list), 0, []
    for node in nodes[nodes.index(prose[0]) :]:
        if letters[node] in places:
            place, heading = places[letters[node]], []
        elif letters[node] and belongs(node) and letters[node] not in known:
            text = unicodedata.normalize("NFC", _with_breaks(node))
            if node.tag in _HEADINGS:  # it counts only if a lost passage follows it
                heading = [text]
            else:
                after[place] += [*heading, text]
                heading = []
    return [text for place, found in enumerate(paragraphs) for text in (found, *dict.fromkeys(after[place]))]


def _with_breaks(node: Any) -> str:
    for line_break in node.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    return shown_text(node)


def _letters(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).split())


def _kind(node: Any) -> tuple[str, str]:
    """Its tag and its first class, or else its id. Numbers tell one block from the next, and are left out."""
    names = node.get("class", "").split() or [id for id in [node.get("id", "")] if not re.search(r"\d", id)]
    return node.tag, re.sub(r"\d+", "", "".join(names[:1]))


def _setting(node: Any) -> tuple[tuple[str, str], ...]:
    """The kinds of a node and its ancestors, up to the first that has a name."""
    kinds = []
    for each in (node, *node.iterancestors()):
        kinds.append(_kind(each))
        if kinds[-1][1]:
            break
    return tuple(kinds)


def _frame(paragraph: Any) -> Any:
    """The article that holds both the headline and this paragraph, or else the page."""
    return (paragraph.xpath("ancestor::*[self::article or self::main][.//h1][1]") or paragraph.xpath("/*"))[0]


def _stands_apart(node: Any) -> bool:
    """Another article has a headline of its own: an `h1`, or a heading that leads to another page."""
    if node.tag in ("footer", "form", "figure", "a", "noscript", "template") or node.get("hidden") is not None:
        return True
    if _FURNITURE.search(" ".join(node.get(name, "") for name in ("class", "id", "style"))):
        return True
    leads_away = "a[@href][not(contains(@href, '#'))]"
    first_heading = "descendant::*[self::h2 or self::h3 or self::h4][1]"
    return node.xpath(f"boolean(.//h1 | {first_heading}[.//{leads_away} or ancestor::{leads_away}])")


def _posts(tree: Any) -> set[Any]:
    """A live blog's posts are blocks side by side, each with one time."""
    times: dict[Any, int] = defaultdict(int)
    for time in tree.iter("time"):
        for ancestor in time.iterancestors():
            times[ancestor] += 1
    posts = defaultdict(list)
    for node, count in times.items():
        if count == 1:
            posts[node.getparent(), _kind(node)].append(node)
    return {post for alike in posts.values() if len(alike) > 1 for post in alike}
