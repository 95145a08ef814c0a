"""Rebuild the word lists in `retrieval/mentions` from Wikipedia, Wikinews and the open part of GUM."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice

from benchmarks.data import DATA, ROOT, wiki_sentences
from byname.indexer.text.tokenizer import name_key

from .corpora import gum, wikinews, wikipedia

SIZE = 4000
CALENDAR = """january february march april may june july august september october november december jan feb aug sept oct
    nov dec monday tuesday wednesday thursday friday saturday sunday mr mrs ms dr i""".split()


def word_counts(texts: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(re.findall(r"[^\W\d_]+", re.sub(r"\[[^|\]]*\|", "", text)))
    return counts


def frequencies(counts: Counter[str], share: float) -> dict[str, float]:
    """Words that are written in lower case at least so often, and so are no names."""
    total = counts.total()
    both = {
        word: counts[word] + counts[word.title()] for word in [*counts, *CALENDAR] if word.islower() and word.isascii()
    }
    return {word: count / total for word, count in both.items() if counts[word] > share * count or word in CALENDAR}


def given_names(ordinary: set[str]) -> list[str]:
    """The first words of persons' titles, the commonest first. An ordinary word, such as Bill, must open many."""
    titles = (line.split("\t")[0].partition(" (")[0] for line in (DATA / "triples/persons").read_text().splitlines())
    firsts = Counter(words[0] for words in (name_key(title).split() for title in titles) if 1 < len(words) < 4)
    kept = (word for word, count in firsts.items() if len(word) > 1 and count >= (15 if word in ordinary else 2))
    return sorted(kept, key=lambda word: (-firsts[word], word))


def known_names(ordinary: set[str]) -> list[str]:
    """Short names that several pages link to a page of just that title, and fewer to a longer title."""
    own, longer = defaultdict(set), defaultdict(set)
    for title, article in wikipedia().items():
        for link in article.links:
            label, target = name_key(link.label), name_key(link.target)
            if link.label[:1].isupper() and label.count(" ") < 2 and label not in ordinary:
                if label == target:
                    own[label].add(title)
                elif f" {label} " in f" {target} ":
                    longer[label].add(title)
    return sorted(
        name for name, pages in own.items() if len(pages) > max(len(longer[name]), 1 if " " not in name else 3) and name
    )


def main() -> None:
    counts = word_counts(sentence for _, sentence in islice(wiki_sentences(), 0, None, 2))
    counts += word_counts(article.text for article in wikipedia().values())
    news_counts = word_counts(each.document.body for each in (*wikinews(), *gum()))
    wiki, news = frequencies(counts, 0.1), frequencies(news_counts, 0.1)
    # Wikipedia must know a word, which keeps out one writer's quirks.
    common = sorted(
        (word for word in wiki if wiki[word] > 1e-6), key=lambda word: (-wiki[word] - news.get(word, 0) / 2, word)
    )[:SIZE]
    counts += news_counts
    rarer = sorted(
        word for word in frequencies(counts, 0.25).keys() - set(common) if counts[word] >= 2 and word in wiki
    )
    lists = {"common-words": common, "rarer-words": rarer, "given-names": given_names({*common, *rarer})}
    lists["known-names"] = known_names({*common})
    for name, words in lists.items():
        (ROOT / f"retrieval/mentions/{name}.txt").write_text("\n".join(words) + "\n")


if __name__ == "__main__":
    main()
