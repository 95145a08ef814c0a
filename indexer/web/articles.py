"""Fetching the article behind a feed's teaser."""

from contextlib import suppress
from typing import Self

from .. import limits
from .extraction import Article, ArticleError, extract_article, is_html
from .fetch import Fetched, FetchError, fetch, is_url, without_password
from .hosts import Hosts
from .urls import is_home

HOST_SECONDS = 1.0
REFRESHES = 3
REFRESH_BYTES, REFRESH_CHARS = 16_384, 500  # a page with more markup, or more text, is not only a refresh
HOME_PAGE = "leads to a home page"


class Articles:
    """Any number of threads may share this. Keep it for a whole run, since it remembers each host's wishes."""

    def __init__(self, delay: float | None = None) -> None:
        self.hosts = Hosts(HOST_SECONDS if delay is None else delay)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.hosts.close()

    def fetch(self, url: str, source_url: str) -> Article:
        """The article at a link that was found in `source_url`, the address that the user gave. Waits for its turn."""
        url, source = without_password(url.strip()), source_url if is_url(source_url) else ""
        asked: list[str] = []
        for _ in range(REFRESHES + 1):
            page = self._page(url, source, asked)
            if not (url := _refresh_target(page)):
                return extract_article(page.content, page.url, page.headers.get("content-type", ""))
        raise ArticleError("too many redirects")

    def _page(self, url: str, source: str, asked: list[str]) -> Fetched:
        """Each address that is asked for is added to `asked`."""

        def before(address: str) -> None:
            if not is_url(address):
                raise ArticleError("no web address")
            if is_home(address):  # as sites answer for an article that is gone
                raise ArticleError(HOME_PAGE)
            asked.append(address)
            self.hosts.await_turn(address, source, asked[:-1])

        try:
            page = fetch(url, source=source, size=limits.PAGE_BYTES, html_only=True, before=before)
        except FetchError as error:
            if error.status:
                self.hosts.note_failure(asked[-1], error)
            raise ArticleError(error.reason, error.passing, error.retry_after) from error
        if page is None or not is_html(page.headers.get("content-type", ""), page.content):
            raise ArticleError("not a web page")
        return page


def _refresh_target(page: Fetched) -> str:
    """Where a page leads that is only a `<meta http-equiv="refresh">`."""
    from w3lib.html import get_meta_refresh, remove_tags, remove_tags_with_content

    if len(page.content) > REFRESH_BYTES:
        return ""
    markup = remove_tags_with_content(page.content.decode(errors="replace"), ["script", "style"])
    with suppress(ValueError):
        _, target = get_meta_refresh(markup, page.url, ignore_tags=())
        if target and target != page.url and len(" ".join(remove_tags(markup).split())) <= REFRESH_CHARS:
            return without_password(target)
    return ""
