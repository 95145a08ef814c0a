"""What all routes share: the layout, links, notices with their undo, and how a failure is shown."""

import re
import secrets
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple
from urllib.parse import urlencode

import jinja2
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from ...indexer.errors import BynameError, EngineError
from ...indexer.formats.times import DAY, HOUR, iso
from ...indexer.records import CLASSES, KINDS
from ...indexer.store.collection import Collection
from ...retrieval.identity.suggestions import Suggestion, best_suggestions, review_names
from ...scoring.reading.curation import Curation, choices
from ...scoring.reading.inbox import Overview, Undo, overview
from ...scoring.stream.catch_up import update_or_fill_in
from ...scoring.stream.following import poll_sources
from ...scoring.stream.hits import Offsets
from ...scoring.updates.reports import DOCUMENTS
from ..output.citations import cite_news, publication
from ..output.dossier import page_templates
from .background import Background

NOTICES = 200  # kept, so that an action in any open tab can be undone
PARSING = "Parsing articles"
# The library's messages give the mend on the command line.
_ADVICE_HERE = {
    "add --title-only or --about": "describe it, or do not look it up",
    "use --block": "press Block",
    "Add one with --alias": "Add another first",
    "Add it with `byname entities add`": "Add it under Entities",
}


class Notice(NamedTuple):
    text: str
    undo: Undo | None = None


def ago(then: int) -> str:
    passed = int(time.time() - then)
    if not -60 < passed < 7 * DAY:
        return iso(then)[:10]
    for unit, seconds in (("d", DAY), ("h", HOUR), ("min", 60)):
        if passed >= seconds:
            return f"{passed // seconds} {unit} ago"
    return "just now"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def paragraphs(text: str, marks: Offsets) -> Iterator[tuple[str, Offsets]]:
    """Each with the marks within it. Where a text has blank lines, its other line breaks only wrap it."""
    parts = re.finditer(r"(?:\S|[^\S\n]|\n(?![^\S\n]*\n))+" if re.search(r"\n\s*\n", text) else r".+", text)
    for part in filter(lambda part: part[0].strip(), parts):
        start, end = part.span()
        yield part[0], [(first - start, last - start) for first, last in marks if start <= first < end]


class Inbox:
    def __init__(self, collection: Collection, base: str) -> None:
        self.collection, self.base = collection, base
        self.background = Background()
        self.curation = Curation(collection)
        self.notices: dict[str, Notice] = {}
        self.suggested: list[Suggestion] = []  # kept, since the lists of stories must not wait for them
        self.templates = page_templates(jinja2.PackageLoader(__package__ or ""))
        self.templates.filters |= {"ago": ago, "iso": iso, "counted": counted, "cite": cite_news, "outlet": publication}
        self.templates.filters |= {"paragraphs": paragraphs, "choices": choices}
        shared: dict[str, Any] = {"url": self.url, "CLASSES": CLASSES, "KINDS": KINDS, "collection": collection.name}
        self.templates.globals |= shared

    def url(self, path: str = "", /, **parameters: object) -> str:
        query = urlencode({name: value for name, value in parameters.items() if value})
        return self.base + path + f"?{query}" * bool(query)

    def catch_up(self) -> None:
        self.background.start("Updating stories", partial(self._update, update_or_fill_in))

    def fetch(self) -> None:
        self.background.start("Fetching sources", partial(self._update, poll_sources))

    def _update(self, job: Callable[[Collection], object]) -> None:
        job(self.collection)
        self.review()

    def review(self) -> None:
        self.suggested = best_suggestions(review_names(self.collection))


@dataclass
class Visit:
    """One request. `fields` are those of its address and its form."""

    inbox: Inbox
    path: str = ""
    query: dict[str, str] = field(default_factory=dict)
    form: dict[str, str] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    error: str = ""

    def __post_init__(self) -> None:
        self.working = self.inbox.background.doing  # noted first, since the work may end while the page is made

    def __getitem__(self, name: str) -> str:
        return self.form.get(name, self.query.get(name, ""))

    @property
    def collection(self) -> Collection:
        return self.inbox.collection

    @cached_property
    def overview(self) -> Overview:
        return overview(self.collection)

    @property
    def back(self) -> str:
        """The page that led here, if it is one of the inbox's."""
        return self["back"] if self["back"].startswith(self.inbox.base) else self.inbox.base

    def parse(self, titles: list[str], documents: int = DOCUMENTS) -> None:
        """Have these entities' documents parsed in the background. After a failure, that waits for the user."""
        background = self.inbox.background
        if PARSING not in background.failures and background.doing != PARSING:
            background.start(PARSING, partial(self.inbox.curation.parse_waiting, titles, documents))
            self.working = self.working or PARSING

    def render(self, template: str, /, **values: object) -> Response:
        return self._rendered(template, 400 if self.error else 200, overview=self.overview, **values)

    def failure(self, heading: str, message: str, status: int) -> Response:
        """It asks the engine nothing."""
        self.error, self.path, self.query = "", "", {"back": self.back}
        return self._rendered("failure", status, overview=None, heading=heading, message=message, status=status)

    def _rendered(self, template: str, status: int, /, **values: object) -> Response:
        here = self.inbox.url(self.path, **self.query | {"notice": ""})
        page = self.inbox.templates.get_template(f"{template}.html.jinja").render(
            values, query=self.query, typed=self.form, error=self.error, back=self.back, here=here, path=self.path,
            notice=self.inbox.notices.get(self["notice"]), working=self.working,
            failures=dict(self.inbox.background.failures),
        )  # fmt: skip
        return HTMLResponse(page, status)

    def done(self, text: str = "", undo: Undo | None = None, to: str = "") -> Response:
        """Go back, or `to` a page, and say there what was done."""
        address, mark, place = (to or self.back).partition("#")
        if text:
            notices, token = self.inbox.notices, secrets.token_hex(6)
            notices[token] = Notice(text, undo)
            for old in list(notices)[:-NOTICES]:
                notices.pop(old, None)
            address += f"{'&' if '?' in address else '?'}notice={token}"
        return RedirectResponse(address + mark + place, 303)


Handler = Callable[[Visit], Response]


class Routes(list[BaseRoute]):
    def __init__(self) -> None:
        self._paths: dict[Handler, str] = {}

    def page(self, path: str, form: Handler | None = None) -> Callable[[Handler], Handler]:
        return partial(self._add, "GET", path, form)

    def action(self, path: str, form: Handler | None = None) -> Callable[[Handler], Handler]:
        """After bad input, the page with the `form` is shown again, with the cause and what was typed."""
        return partial(self._add, "POST", path, form)

    def _add(self, method: str, path: str, form: Handler | None, handler: Handler) -> Handler:
        self._paths[handler] = path
        shown_at = self._paths.get(form or handler, path)

        async def endpoint(request: Request) -> Response:
            visit = Visit(request.app.state.inbox, shown_at, dict(request.query_params))
            async with request.form() as fields:
                for name, value in fields.items():
                    if not isinstance(value, UploadFile):
                        visit.form[name] = value.replace("\r\n", "\n")
                    elif value.filename:
                        visit.files[name] = await value.read()
            return await run_in_threadpool(_answer, handler, visit, form)

        self.append(Route(f"/{path}", endpoint, methods=[method]))
        return handler


def _answer(handler: Handler, visit: Visit, form: Handler | None) -> Response:
    try:
        return handler(visit)
    except EngineError as error:
        return visit.failure("The search engine does not answer", str(error), 503)
    except BynameError as error:
        visit.error = str(error)
        for advice, here in _ADVICE_HERE.items():
            visit.error = visit.error.replace(advice, here)
        return _answer(form, visit, None) if form else visit.failure("That did not work", visit.error, 400)


def not_found(request: Request, _: Exception) -> Response:
    return Visit(request.app.state.inbox).failure("There is no such page", "Check the address.", 404)


def crashed(request: Request, _: Exception) -> Response:
    return Visit(request.app.state.inbox).failure("Byname has failed", "The terminal of the inbox shows why.", 500)


common_routes = Routes()


@common_routes.action("undo")
def undo(visit: Visit) -> Response:
    notice = visit.inbox.notices.get(visit["token"])
    if not notice or not notice.undo:
        return visit.done("That can no longer be undone.")
    notice.undo()
    visit.inbox.notices.pop(visit["token"], None)
    return visit.done("Undone.")


@common_routes.action("update")
def update(visit: Visit) -> Response:
    visit.inbox.background.failures.clear()
    visit.inbox.catch_up()
    return visit.done()


@common_routes.page("status")
def status(visit: Visit) -> Response:
    return PlainTextResponse(visit.inbox.background.doing)


@common_routes.page("dossier.css")
def dossier_style(visit: Visit) -> Response:
    sheets = (visit.inbox.templates.get_template(f"{name}.css.jinja").render() for name in ("dossier", "comparison"))
    return Response("\n".join(sheets), media_type="text/css")
