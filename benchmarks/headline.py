"""The README's few figures, picked from the full tables."""

from collections.abc import Sequence

from .tables import Figure, Table

# The measure; its table and column; and the labels of the baseline's row, and of ours.
QUALITY = [
    ("Central documents in a newswire, F1", "streams", "Central F1", "the paper's cascade",
     ("Reuters", "The paper's cascade, forest"), ("Reuters", "**Default**")),
    ("Central documents among full articles, F1", "streams", "Central F1", "any match of the title",
     ("Guardian", "Any match of the paper's names"), ("Guardian", "**Default**")),
    ("Central documents for names that nobody tuned it for, F1", "streams", "Central F1", "its own run file",
     ("Guardian, wide: the third set aside", "The default's run file, without hindsight"),
     ("Guardian, wide: the third set aside", "**Default**")),
    ("Five namesakes, F1 of `search`", "john-smiths", "Mean F1", "any match of the name",
     ("Any match of the name",), ("All five tracked",)),
    ("Triple scores, cross-validated accuracy", "triples", "Accuracy",
     "the paper's CosSim, with Byname's fast recipe in place of the paper's",
     ("The paper's CosSim, on vectors of the fast recipe",), ("**Learned**",)),
]  # fmt: skip
# The job, and the baseline as the table of ratios names it.
SPEED = [
    ("Watching for thousands of persons", "stock bulk loading and the percolator, which only matches full names"),
    ("Loading a stream", "stock `helpers.bulk`"),
    ("Finding every candidate for 100 entities", "one query for each hour and entity"),
]


def _picked(tables: Sequence[Table], name: str, column: str, labels: Sequence[str]) -> str:
    """A value without its interval, or nothing if it has not been recorded."""
    for table in tables:
        for row in table.rows if table.name == name else ():
            if set(labels) <= set(row):
                cell = row[list(table.headings).index(column)]
                return cell.format.format(cell.value) if isinstance(cell, Figure) else cell
    return ""


def headline(tables: Sequence[Table]) -> str:
    quality = [
        (measure, f"**{value}**", f"{_picked(tables, name, column, theirs)}: {baseline}")
        for measure, name, column, baseline, theirs, ours in QUALITY
        if (value := _picked(tables, name, column, ours))
    ]
    speed = [
        (f"{job}, speed", f"**{value}**", f"1×: {baseline}")
        for job, baseline in SPEED
        if (value := _picked(tables, "ratios", "Times as fast", [baseline]))
    ]
    return str(Table("headline", ("Measure", "Byname's default", "Baseline"), quality + speed))
