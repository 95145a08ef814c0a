"""A dossier for the terminal, as JSON and as a page."""

import math
from dataclasses import asdict
from datetime import date, timedelta
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ...retrieval.mentions.matcher import find_mentions
from . import suggested_names
from .claims import citation, claim_json, difference, print_claim, support
from .digest_words import change_history, change_label
from .entities import print_suggestions
from .hits import web_link
from .search import Marks, segments
from .terminal import plain, say
from .timeline import entry_json, print_entries

if TYPE_CHECKING:
    import jinja2

    from ...scoring.reading.dossiers import Dossier

_LEVELS = "▁▂▃▄▅▆▇█"
BARS = 7  # the chart has room for at least this many, and dates at most this many


def _marks(text: str, mentions: list[str]) -> Marks:
    return [
        (found.start, found.end)
        for found in find_mentions(set(mentions), text)
        if text[found.start : found.end] in map(_flat, mentions)
    ]


def _flat(mention: str) -> str:
    return mention.replace("\n", " ")


def _period(found: "Dossier") -> str:
    return {1: "day", 7: "week"}.get(found.period_days, f"{found.period_days} days")


def _last_day(found: "Dossier") -> date | None:
    return date.fromisoformat(found.timeline[-1].start) + timedelta(found.period_days - 1) if found.timeline else None


def print_dossier(found: "Dossier") -> None:
    say(found.title, bold=True, underline=True)
    if found.summary:
        say(found.summary)
    if found.changes:
        _heading("Changes")
        for change in found.changes:
            print_claim(change, indent="  ")
    if found.timeline:
        _heading(f"Timeline: {found.documents:,} documents, {found.central:,} central, by {_period(found)}")
        _print_chart(found)
        print_entries(found.stories)
    if found.related:
        _heading("Appears with")
        say("  " + ", ".join(found.related))
    if found.claims:
        _heading("New in the latest documents (`byname updates` lists all)")
        for claim in found.claims:
            print_claim(claim, indent="  ")
    _heading("Names")
    for variant in found.variants[:12]:
        say(f"  {variant.weight:4.2f}  {variant.name}  ({variant.origin}{', needs context' * variant.weak})")
    if len(found.variants) > 12:
        say(f"  and {len(found.variants) - 12} more")
    print_suggestions(found.suggested, found.closest)
    for relation, facts in groupby(sorted(found.facts, key=lambda fact: fact.relation), lambda fact: fact.relation):
        _heading(relation.capitalize())
        for fact in facts:
            say(f"  {fact.score} {'█' * fact.score}{'·' * (7 - fact.score)}  {fact.value}")
            for sentence in fact.evidence[:1]:
                say(f"             {sentence[:160]}{'…' * (len(sentence) > 160)}", dim=True)


def _print_chart(found: "Dossier") -> None:
    most = max(period.documents for period in found.timeline)
    say(
        f"  {found.timeline[0].start} "
        + "".join(_LEVELS[period.documents * 7 // most] if period.documents else " " for period in found.timeline)
        + f" {_last_day(found)}"
    )
    if any(period.burst for period in found.timeline):
        say(
            f"  {'bursts':<10} " + "".join("^" if period.burst else " " for period in found.timeline).rstrip(), fg="red"
        )


def _heading(text: str) -> None:
    say()
    say(text, bold=True)


def dossier_json(found: "Dossier") -> dict[str, Any]:
    return vars(found) | {
        "variants": [variant._asdict() for variant in found.variants],
        "suggested": [each._asdict() for each in found.suggested],
        "closest": [each._asdict() for each in found.closest],
        "facts": [fact._asdict() for fact in found.facts],
        "changes": list(map(claim_json, found.changes)),
        "claims": list(map(claim_json, found.claims)),
        "timeline": [asdict(period) for period in found.timeline],
        "stories": list(map(entry_json, found.stories)),
    }


def page_templates(*loaders: "jinja2.BaseLoader") -> "jinja2.Environment":
    """The dossier's templates, and those of other pages that include them."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*loaders, jinja2.PackageLoader(__package__ or "", ".")]), auto_reload=False,
        autoescape=True, trim_blocks=True, lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )  # fmt: skip
    templates.filters |= {"web_link": web_link, "segments": segments}
    templates.filters |= {"support": support, "difference": difference, "cite_claim": citation}
    templates.filters |= {"change_label": change_label, "change_history": change_history}
    templates.filters["marked"] = lambda text, names: segments(text, _marks(text, names))
    shared: dict[str, Any] = {"name_words": suggested_names}
    templates.globals |= shared
    return templates


def dossier_values(found: "Dossier") -> dict[str, Any]:
    """What dossier-body.html.jinja shows. Add `bar_links`, from a period's start to an address, to link the bars."""
    records = {name: getattr(found, name) for name in ("changes", "claims", "suggested", "closest")}
    bars = max(len(found.timeline), BARS)
    chart = {"period": _period(found), "last_day": _last_day(found), "bars": bars, "dated": math.ceil(bars / BARS)}
    return dossier_json(found) | records | chart


def dossier_page(found: "Dossier") -> str:
    """One HTML file that loads nothing else."""
    import secrets

    template = page_templates().get_template("dossier.html.jinja")
    return template.render(dossier_values(found), nonce=secrets.token_hex(12))
