"""A sentence as the words, names, numbers and dates that carry its meaning, each in one form."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

import snowballstemmer

from ...indexer.text.tokenizer import name_key
from ...retrieval.mentions.vocabulary import HONORIFICS, common_words, ordinary_words

WORD, NAME, NUMBER, DATE, DENIAL = "word", "name", "number", "date", "denial"
DETAILS = (NAME, NUMBER, DATE)

PREPOSITIONS = frozenset(
    """about above across after against along alongside amid among around as at before behind below beside between
    beyond by despite during for from in including inside into like near of off on onto outside over per since than
    through throughout to toward towards under unlike until upon via with within without""".split()
)
AUXILIARIES = frozenset(
    """am are be been being can could did do does had has have having is may might must shall should was were will
    would""".split()
)
CONJUNCTIONS = frozenset(
    """after although and as because before but how if meanwhile once since so that though until when where whereas
    whether while why yet""".split()
)
_FUNCTION_WORDS = PREPOSITIONS | AUXILIARIES | CONJUNCTIONS | HONORIFICS - {"pm", "mp", "ceo"} | frozenset(
    """a all already also an another any both each either even ever he her here hers herself him himself his however i
    it its itself just me more much my now one only or other our out own s same she some still such the their them then
    there these they this those too up very we well what which who whom whose you your approximately roughly nearly
    currently inc corp ltd plc""".split()
)  # fmt: skip
_DENIALS = frozenset("no not never neither nor cannot".split())
_MONTHS = "january february march april may june july august september october november december".split()
_DATES = {name: month for month in _MONTHS for name in (month, month[:3])} | {"sept": "september"}
_WEEKDAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())  # no page gives these
_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS: dict[str, int] = dict(
    zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), range(20, 100, 10), strict=True)
)
_VALUES = {
    word: value
    for words in (f"{_CARDINALS} seventeen eighteen nineteen", _ORDINALS)
    for value, word in enumerate(words.split())
} | _TENS | {"twice": 2, "dozen": 12, "hundred": 100}  # fmt: skip
_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "mln": 1e6, "m": 1e6}
_SCALES |= {"billion": 1e9, "bn": 1e9, "trillion": 1e12, "tn": 1e12}
# Countries whose names and adjectives do not begin alike.
_SAME = {
    name: names.split()[0]
    for names in """american us usa america, british uk britain, french france, dutch netherlands, spanish spain,
    irish ireland, welsh wales, swiss switzerland, danish denmark, polish poland, greek greece, english england,
    scottish scotland, finnish finland, norwegian norway, percent pct""".split(",")
    for name in names.split()
}
_PHRASES = {"united states": "US", "united kingdom": "UK", "per cent": "%"}
_TOKEN = re.compile(
    rf"""(?P<phrase>(?i:{"|".join(_PHRASES).replace(" ", "[ ]")})\b)
    | (?P<digits>\d{{1,3}}(?:,\d{{3}})+(?!\d) | \d{{1,30}}(?:\.\d{{1,30}})?) (?:st|nd|rd|th)?
      (?:[\s-]?(?P<scale>(?i:{"|".join(_SCALES)}))\b)?
    | (?P<tens>(?i:{"|".join(_TENS)}))-(?P<units>(?i:{"|".join(word for word in _VALUES if _VALUES[word] < 10)}))\b
    | (?P<spelt>(?i:{"|".join(_VALUES)}))\s(?P<spelt_scale>hundred|thousand|[mb]illion|trillion)\b
    | (?:[A-Z]\.){{2,}} | [^\W\d_]+(?:n['’]t\b)?""",
    re.VERBOSE,
)
_SHORT_RANGE = re.compile(r"\b(\d\d)(\d\d)[–-](?=\d\d\b(?!-))")  # 1993–98


class Term(NamedTuple):
    key: str
    written: str
    kind: str
    weight: float  # higher for rarer words


def stem(word: str) -> str:
    return snowballstemmer.stemmer("english").stemWord(word)  # a stemmer keeps state, so threads cannot share one


def terms(sentence: str) -> list[Term]:
    """In order. "1.4bn" and "1,400 million" have one key, as have "seven" and "7th", or "wins" and "winning"."""
    tokens = list(_TOKEN.finditer(_SHORT_RANGE.sub(r"\1\2–\1", sentence)))
    headline = not any(token[0].islower() and len(token[0]) > 3 for token in tokens)
    if sentence.isupper():  # its capitals mark no names
        return [term._replace(kind=WORD) if term.kind == NAME else term for term in _terms(tokens, True)]
    return _terms(tokens, headline)


def _terms(tokens: list[re.Match[str]], headline: bool) -> list[Term]:
    found = (
        _number(token) or _word(_PHRASES.get(" ".join(token[0].lower().split()), token[0]), headline or not place)
        for place, token in enumerate(tokens)
    )
    return [term for term in found if term]


def _number(token: re.Match[str]) -> Term | None:
    if token["digits"]:
        value = float(token["digits"].replace(",", "")) * _SCALES.get((token["scale"] or "").lower(), 1)
    elif token["tens"]:
        value = _TENS[token["tens"].lower()] + _VALUES.get(token["units"].lower(), 0)
    elif token["spelt"]:
        value = _VALUES.get(token["spelt"].lower(), 1) * _SCALES[token["spelt_scale"]]
    else:
        return None
    return Term(f"{value:.12g}", token[0], DATE if re.fullmatch(r"(1\d|20)\d\d", token[0]) else NUMBER, 1.0)


@lru_cache(maxsize=1 << 16)
def _word(written: str, capital_anyway: bool) -> Term | None:
    word = name_key(written).replace(" ", "")
    capital = written[0].isupper()
    if word in _DENIALS or written.endswith(("n't", "n’t")):
        return Term("not", written, DENIAL, 1.0)
    if capital and word in _DATES and not (capital_anyway and word == "may"):
        return Term(_DATES[word], written, DATE, 1.0)
    if (
        word in _FUNCTION_WORDS
        or word in _WEEKDAYS
        or written == "us"
        or not word
        or (len(word) == 1 and word.isascii())
    ):
        return None
    if word in _VALUES:
        return Term(str(_VALUES[word]), written, NUMBER, 1.0)
    if capital and (not capital_anyway or word in _SAME or word not in ordinary_words()):
        return Term(stem(_SAME.get(word, word)), written, NAME, 1.0)
    rank = common_words().get(word, 4000)
    return Term(stem(_SAME.get(word, word)), written, WORD, math.log(max(rank, 60) / 20) / math.log(200))
