"""MediaWiki dumps of any schema and size, read as a stream."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree import ElementTree

from .. import limits, progress
from ..errors import InputError
from ..formats.files import PathLike, open_bytes, read_head
from ..records import Page
from ..text.titles import page_title
from .namesakes import NamePages
from .wikitext import link_target, tidy

_LINK = re.compile(r"\[\[([^\[\]|\n]{1,255})(?:\|([^\[\]\n]{1,255}))?\]\]([^\W\d_]*)")
_REDIRECT = re.compile(r"\s*#(?:REDIRECT|RINVIA|WEITERLEITUNG|REDIRECTION)\s*:?\s*\[\[([^\]|]+)", re.I)

TargetFinder = Callable[[str], str | None]  # from a link's title, as written, to the wanted page that it names


class DumpPage(NamedTuple):
    title: str
    wikitext: str
    redirect: str | None  # the title that it leads to


def is_dump(path: PathLike) -> bool:
    return b"<mediawiki" in read_head(path).replace(b"\0", b"")


class Dump:
    """Iterate for the articles and redirects. `language` and `namespaces` are known from the first page on."""

    def __init__(self, path: PathLike) -> None:
        if not is_dump(path):
            raise InputError(str(path), "is not a MediaWiki XML dump. Use a pages-articles file or Special:Export.")
        self.path = path
        self.language = "en"
        self.namespaces: frozenset[str] = frozenset()

    def __iter__(self) -> Iterator[DumpPage]:
        parser: Any = ElementTree.XMLPullParser(("start", "end"))
        root: Any = None
        space, page_bytes = "", 0
        with open_bytes(self.path) as stream, progress.task("Pages read") as advance:
            try:
                while block := stream.read1(limits.MIB):
                    parser.feed(block if root is not None else block.lstrip())
                    page_bytes += len(block)
                    for event, element in parser.read_events():
                        if root is None:
                            root, space = element, element.tag.removesuffix("mediawiki")
                            self.language = root.get("{http://www.w3.org/XML/1998/namespace}lang", "en")
                        elif event == "start":
                            continue
                        elif element.tag.endswith("revision"):
                            page_bytes = 0
                            if len(root) == 1:  # else its page has ended, and is about to be dropped
                                self._keep_last_revision(root[0], element)
                        elif element.tag.endswith("page"):
                            if page := self._page(element, space):
                                yield page
                            advance(1)
                            root.remove(element)
                        elif element.tag.endswith("siteinfo"):
                            names = (name.text for name in element.iterfind(".//{*}namespace"))
                            self.namespaces = frozenset(name.lower() for name in names if name)
                            root.remove(element)
                    if page_bytes > limits.ITEM_BYTES:
                        raise InputError(str(self.path), f"has a page of over {limits.ITEM_BYTES // limits.MIB} MiB.")
                parser.close()
            except (ElementTree.ParseError, LookupError, ValueError) as error:
                raise InputError(str(self.path), f"is cut off or damaged ({error}). Fetch it again.") from None

    @staticmethod
    def _keep_last_revision(page: Any, revision: Any) -> None:
        """A dump with history has thousands of revisions of one page."""
        for child in list(page):
            if child is revision:
                return
            if child.tag == revision.tag:
                page.remove(child)

    def _page(self, element: Any, space: str) -> DumpPage | None:
        title, number = element.findtext(f"{space}title") or "", element.findtext(f"{space}ns")
        in_namespace = (
            number.strip() != "0" if number else ":" in title and title.split(":")[0].lower() in self.namespaces
        )
        revisions = element.findall(f"{space}revision")
        if in_namespace or not revisions:
            return None
        wikitext = revisions[-1].findtext(f"{space}text") or ""
        marked, written = element.find(f"{space}redirect"), _REDIRECT.match(wikitext)
        target = (marked.get("title") if marked is not None else None) or (written and written[1])
        return DumpPage(page_title(title), wikitext, (link_target(target) or "") if target else None)


def count_anchors(wikitext: str, target_of: TargetFinder, anchors: dict[str, Counter[str]]) -> None:
    """Count the words under each link to a wanted page. This runs over every page of a dump, so it parses nothing."""
    for title, label, trail in _LINK.findall(wikitext):
        if target := target_of(title):
            text = tidy(label or title.replace("_", " ")) + (trail if trail.islower() else "")
            if not re.search(r"[{}<>|]|&\w+;", text):
                anchors[target][text] += 1


def _target_finder(titles: dict[str, str]) -> TargetFinder:
    # A link to a section is about that section, and its words are no name for the page.
    return lru_cache(200_000)(lambda written: None if "#" in written else titles.get(page_title(written)))


def anchors_to(title: str, spellings: Iterable[str], pages: Iterable[str]) -> Counter[str]:
    """The words under the links in `pages` that lead to `title`, under any of its `spellings`."""
    anchors: dict[str, Counter[str]] = defaultdict(Counter)
    target_of = _target_finder(dict.fromkeys([title, *spellings], title))
    for wikitext in pages:
        count_anchors(wikitext, target_of, anchors)
    return anchors[title]


def find_pages(dump: Dump, titles: Iterable[str], hops: int = 2, namesakes: NamePages | None = None) -> dict[str, Page]:
    """The pages of these titles, in one pass. A title that is a redirect, or in another letter case, costs a second.

    The same passes fill `namesakes`.
    """
    wanted = {title: page_title(title) for title in titles}
    targets = {title: title for title in wanted.values()}
    target_of = _target_finder(targets)
    loosely = {title.casefold() for title in targets}
    texts: dict[str, str] = {}
    leads_to: dict[str, str] = {}
    similar: dict[str, str] = {}
    redirects: dict[str, list[str]] = defaultdict(list)
    anchors: dict[str, Counter[str]] = defaultdict(Counter)
    if namesakes:
        namesakes.start_pass(targets)
    for page in dump:
        if page.title in targets:
            if page.redirect is None:
                texts[page.title] = page.wikitext
            elif page.redirect:
                leads_to[page.title] = page.redirect
        elif page.redirect is None and page.title.casefold() in loosely:
            similar[page.title.casefold()] = page.title
        if page.redirect is None:
            count_anchors(page.wikitext, target_of, anchors)
            if namesakes:
                namesakes.see(page.title, page.wikitext)
        elif page.redirect in targets:
            redirects[page.redirect].append(page.title)
    found = {
        asked: Page(title, texts[title], redirects[title], anchors[title])
        for asked, title in wanted.items()
        if title in texts
    }
    onward = {
        asked: other
        for asked, title in wanted.items()
        if asked not in found and (other := leads_to.get(title) or similar.get(title.casefold()))
    }
    if onward and hops:
        further = find_pages(dump, onward.values(), hops - 1, namesakes)
        found |= {asked: further[other] for asked, other in onward.items() if other in further}
    return found
