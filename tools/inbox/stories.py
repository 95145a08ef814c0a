"""The routes for listing, reading, rating and searching."""

from functools import partial

from starlette.responses import Response

from ...indexer.formats.times import seconds
from ...indexer.records import CLASSES, NEUTRAL
from ...indexer.sources.manage import list_sources
from ...retrieval.entities.store import require_entity
from ...retrieval.identity.suggestions import review_names
from ...retrieval.searching import search
from ...scoring.reading import inbox
from ...scoring.stream.hits import rating_of
from .pages import Routes, Visit, counted

RESULTS = 25
SUGGESTED = 3  # names that are asked about above a list; the page of entities has all

routes = Routes()


def _selection(visit: Visit, view: str) -> inbox.Selection:
    titles = [require_entity(visit.collection, visit["entity"]).title] if visit["entity"] else visit.overview.entities
    since, until = seconds(visit["since"] or None), seconds(visit["until"] or None)
    return inbox.Selection(list(titles), view, rating_of(visit["least"] or NEUTRAL), since, until)


def listing(view: str, visit: Visit) -> Response:
    if not visit.overview.entities:
        return visit.render("welcome")
    if view == "aside":
        page = inbox.aside_page(visit.collection, visit["entity"] or None, visit["after"])
    else:
        page = inbox.story_page(visit.collection, _selection(visit, view), visit["after"])
    # An empty page must not pass for a quiet day while feeds fail.
    failing = 0 if page.stories else sum(bool(each.health.failures) for each in list_sources(visit.collection))
    suggested, closest = [], []
    if view in ("unread", "all") and not visit["after"]:
        suggested = [each for each in visit.inbox.suggested if visit["entity"] in ("", each.entity)][:SUGGESTED]
        if visit["entity"] and not (page.stories or visit.working or visit["since"] or visit["until"]):
            (review,) = review_names(visit.collection, visit["entity"]).values()
            suggested, closest = review.suggested, review.closest
    return visit.render("stories", view=view, page=page, failing=failing, suggested=suggested, closest=closest)


for _path in ("", "all", "doubtful", "aside"):
    routes.page(_path)(partial(listing, _path or "unread"))


@routes.page("read")
def read(visit: Visit) -> Response:
    article = inbox.read_article(visit.collection, visit["id"], visit["entity"], visit["name"], visit["sentence"])
    return visit.render("article", **article._asdict())


@routes.action("mark")
def mark(visit: Visit) -> Response:
    selection, scored = _selection(visit, visit["view"]), inbox.whole_number(visit["scored"])
    count, undo = inbox.mark_stories(visit.collection, selection, visit["keys"].split(), scored, not visit["unread"])
    return visit.done(f"Marked {counted(count, 'article')} as {'unread' if visit['unread'] else 'read'}.", undo)


@routes.action("mark-all")
def mark_all(visit: Visit) -> Response:
    count, undo = inbox.mark_all_read(
        visit.collection, _selection(visit, "unread"), inbox.whole_number(visit["scored"])
    )
    return visit.done(f"Marked {counted(count, 'article')} as read.", undo)


@routes.action("rate")
def rate(visit: Visit) -> Response:
    hit, undo = inbox.rate(visit.collection, visit["id"], visit["entity"], visit["rating"])
    rated = f"Rated the article {CLASSES[hit.rating]}" if hit and visit["rating"] else "Took the article's rating back"
    return visit.done(f"{rated} for {visit['entity']}.", undo)


@routes.action("rate-story")
def rate_story(visit: Visit) -> Response:
    hits, undo = inbox.rate_story(visit.collection, visit["id"], visit["entity"], visit["rating"])
    if not visit["rating"]:
        return visit.done(f"Took the story's rating back for {visit['entity']}.", undo)
    rated = f"Rated the story {CLASSES[hits[0].rating]} for {visit['entity']}"
    return visit.done(f"{rated} ({counted(len(hits), 'article')}).", undo)


def search_form(visit: Visit) -> Response:
    return visit.render("search")


@routes.page("search", search_form)
def search_results(visit: Visit) -> Response:
    if not visit["name"].strip():
        return search_form(visit)
    limit = max(inbox.whole_number(visit["limit"] or "0"), RESULTS)
    results = search(
        visit.collection, visit["name"], since=visit["since"] or None, limit=limit, namesakes=bool(visit["all"]),
        with_words=visit["with"], without_words=visit["without"],
    )  # fmt: skip
    return visit.render("search", results=results, more=2 * limit)
