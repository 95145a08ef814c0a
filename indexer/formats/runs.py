"""TREC KBA runs and judgments."""

import json
import logging
import re
from collections.abc import Iterable
from itertools import chain, islice
from urllib.parse import quote

from ..errors import BynameError, InputError
from ..records import CENTRAL, CLASSES, GARBAGE, Assertion, Judgment
from .files import PathLike, write_whole
from .tables import Layout, read_table, whole_number
from .times import hour_name

MOST_CONFIDENT = 1000
SHORTEST_JUDGED = 100  # characters of visible text

_DOCUMENT = ("streamid", "document", "documentid", "docid", "doc", "docno", "id")
_ENTITY = ("entity", "targetid", "target", "urlname", "topic", "name")
_RATING = ("rating", "relevance", "judgment", "judgement", "label", "class", "grade")
_CONFIDENCE = ("confidence", "score")
_RATING_NAMES = {name: rating for rating, name in CLASSES.items()} | {"useful": 1, "vital": 2}  # as from 2013
_BREAKS_A_ROW = re.compile(r'[\s"\x00-\x1f\x7f]')
_CORPORA = {
    2012: ("trec-kba-ccr-topics-2012", "kba-stream-corpus-2012"),
    2013: ("kba-ccr-2013-entities", "kba-streamcorpus-2013-v0_2_0"),
    2014: ("kba-ccr-2014-entities", "kba-streamcorpus-2014-v0_3_0-kba-filtered"),
}

log = logging.getLogger("byname")


def run_token(id: str) -> str:
    """An id as one column of a run, whose readers split on any white space."""
    return _BREAKS_A_ROW.sub(lambda found: quote(found[0]), id)


def parse_rating(cell: str) -> int:
    """A rating by its number or its name."""
    named = _RATING_NAMES.get(cell.strip().lower())
    return whole_number(cell, "rating", GARBAGE, CENTRAL) if named is None else named


def _confidence(cell: str) -> int:
    try:
        return whole_number(cell, "confidence", 0, MOST_CONFIDENT)
    except ValueError:
        # The official scorer cuts decimals off. A probability would so become 0, and is refused.
        if decimal := re.fullmatch(r"([1-9]\d{0,2})(?:\.\d+|,\d\d?)", cell):
            return int(decimal[1])
        raise


def _pair(document: str, entity: str) -> tuple[str, str]:
    if not document or not entity:
        raise ValueError(f"the {'entity' if document else 'document id'} is missing")
    return document, entity


def _judgment(cells: list[str]) -> tuple[Judgment, bool]:
    """The judgment, and whether its document is long enough to count."""
    if len(cells) == 3:
        return Judgment(*_pair(*cells[:2]), parse_rating(cells[2])), True
    if len(cells) < 6:
        raise ValueError("has five columns, as a run does" if len(cells) == 5 else f"has {len(cells)} columns")
    _confidence(cells[4])  # a number here shows that no name has spilled into the next column
    counts = len(cells) != 12 or whole_number(cells[11], "length", 0, 10**9) >= SHORTEST_JUDGED
    return Judgment(*_pair(*cells[2:4]), parse_rating(cells[5])), counts


def _assertion(cells: list[str]) -> Assertion:
    if len(cells) < 3:
        raise ValueError(f"has {len(cells)} columns")
    document, entity, confidence, *rest = cells[2:] if len(cells) > 4 else cells
    return Assertion(
        *_pair(document, entity), _confidence(confidence), parse_rating(rest[0]) if any(rest[:1]) else None
    )


_JUDGMENTS = Layout(
    (_DOCUMENT, _ENTITY, _RATING), _judgment, "a document id, an entity and a rating, or TREC's columns for judgments"
)
_RUN = Layout(
    (_DOCUMENT, _ENTITY, _CONFIDENCE, _RATING),
    _assertion,
    "a team, a system, a document id, an entity and a confidence",
    optional=1,
)


def read_judgments(path: PathLike) -> list[Judgment]:
    """An official file of any year, or rows of document, entity and rating. A pair can be judged several times."""
    rows = list(read_table(path, _JUDGMENTS))
    judgments = [judgment for judgment, counts in rows if counts]
    if short := len(rows) - len(judgments):
        log.warning("%s: left out %d judgments of nearly empty documents, as the official scorer does.", path, short)
    if not judgments:
        raise InputError(str(path), f"holds no judgments. A row needs {_JUDGMENTS.expected}.")
    return judgments


def read_run(path: PathLike) -> list[Assertion]:
    """A TREC run of any year, or rows of document, entity and confidence."""
    return list(read_table(path, _RUN))


def write_run(
    path: PathLike,
    rows: Iterable[tuple[Assertion, int]],
    team: str = "byname",
    system: str = "default",
    description: str = "",
    extended: bool = False,
    manual: bool = False,
) -> int:
    """Write assertions, each given with its document's time, and count them. Confidences are held to 1..1000.

    The run has 2012's five columns, or if `extended` the eleven of 2013 and 2014. It is `manual` if users have
    had a hand in it.
    """
    for name in (team, system):
        if not re.fullmatch(r"\w[\w.+-]*", name):
            raise BynameError(f"{name!r} cannot name a team or a system in a run. Use letters, digits, _ and -.")
    rows = iter(rows)
    first = list(islice(rows, 1))
    year = 2012 if not extended else 2014 if first and "kb.diffeo.com" in first[0][0].entity else 2013
    count = 0
    with write_whole(path) as file:
        file.write(f"#{json.dumps(_header(year, team, system, description or system, manual))}\n".encode())
        for row, time in chain(first, rows):
            confidence = min(max(row.confidence, 1), MOST_CONFIDENT)
            cells = [team, system, run_token(row.document), "_".join(row.entity.split()), confidence]
            if extended:
                cells += [CENTRAL if row.rating is None else row.rating, 1, hour_name(time), "NULL", -1, "0-0"]
            file.write("\t".join(map(str, cells)).encode() + b"\n")
            count += 1
    return count


def _header(year: int, team: str, system: str, description: str, manual: bool) -> dict[str, str]:
    topics, corpus = _CORPORA[year]
    header = {"task_id": f"kba-ccr-{year}", "topic_set_id": topics, "corpus_id": corpus, "team_id": team}
    header |= {"system_id": system, "run_type": "manual" if manual else "automatic", "system_description": description}
    if year > 2012:
        header |= {"team_name": team, "poc_name": team, "poc_email": "", "system_description_short": description[:140]}
    return header
