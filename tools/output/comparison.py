"""A comparison as a table, JSON, CSV and a page."""

import csv
import io
from typing import Any

from ...indexer.formats.times import iso
from ...scoring.reading.comparisons import Comparison
from ...scoring.stories.story import Story
from .dossier import page_templates
from .hits import text_cell
from .terminal import print_table, say

SHARED = 20  # stories that the terminal lists


def _shared_json(story: Story) -> dict[str, Any]:
    best = story.best
    return {
        "id": best.id,
        "title": best.title or best.snippet,
        "url": best.url,
        "time": iso(story.time),
        "entities": list(story.entities),
        "documents": [report.id for report in story.reports],
    }


def comparison_json(found: Comparison) -> dict[str, Any]:
    return {"by": found.by, "entities": found.entities, "shared": list(map(_shared_json, found.shared))}


def print_comparison(found: Comparison) -> None:
    say(f"Stories (and outlets) by {found.by}", bold=True)
    rows = [
        [periods[0].start, *(f"{each.stories} ({each.outlets})" for each in periods)]
        for periods in zip(*(entity.periods for entity in found.entities), strict=True)
    ]
    rows.append(["In all", *(f"{entity.stories} ({entity.outlets})" for entity in found.entities)])
    print_table([found.by.capitalize(), *(entity.title for entity in found.entities)], rows)
    if len(found.entities) > 1:
        say()
        say(f"Shared stories: {len(found.shared):,}", bold=True)
    for story in map(_shared_json, found.shared[:SHARED]):
        say(f"{story['time'][:10]}  {story['title']}")
        say(f"{'':10}  {', '.join(story['entities'])} · {story['url'] or story['id']}", dim=True)
    if found.shared[SHARED:]:
        say(f"and {len(found.shared) - SHARED:,} more, which --html and --json list")


def comparison_csv(found: Comparison) -> str:
    """A row for each entity and period."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["entity", "start", "until", "stories", "outlets", "documents", "shared"])
    for entity in found.entities:
        writer.writerows([text_cell(entity.title), *period] for period in entity.periods)
    return text.getvalue()


def comparison_page(found: Comparison) -> str:
    """One HTML file that loads nothing else."""
    return page_templates().get_template("comparison.html.jinja").render(comparison_json(found))
