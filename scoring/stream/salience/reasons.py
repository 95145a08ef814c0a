"""The default method's reasons, in plain words: one phrasing for each group of features."""

from ..reasons import Phrasing, Values, times
from .features import OPENING_WORDS


def _title(values: Values, raised: bool) -> str:
    if bool(values["in_lead"]) != raised:
        return ""
    where = "headline" if values["titled"] else "opening"
    return f"named in the {where}" if raised else f"not named in the {where}"


def _position(values: Values, raised: bool) -> str:
    if not values["early_mentions"]:
        return "" if raised else "named only in the headline"
    if raised:
        return "named early in the text" if values["first_share"] < 0.25 else ""
    return f"first named after {int(values['first_word'])} words" if values["first_word"] >= OPENING_WORDS else ""


def _spread(values: Values, raised: bool) -> str:
    if raised:
        return f"named {times(values['mentions'])}" if values["mentions"] > 1 else ""
    if not values["nouns"]:
        return "named only by an adjective"
    return f"named only {times(values['mentions'])}" if values["mentions"] < 3 else ""


def _competition(values: Values, raised: bool) -> str:
    if raised:
        return "" if values["names_before"] else "no other name comes before it"
    return "one name in a list" if values["listed"] >= 0.5 else ""


def _role(values: Values, raised: bool) -> str:
    if raised:
        return "it speaks or acts" if values["speaks"] >= 0.25 else ""
    return "part of a longer name" if values["embedded"] >= 0.5 else ""


def _names(values: Values, raised: bool) -> str:
    return "named only by a short form" if not raised and values["by_weak_name"] == 1 else ""


def _profile(values: Values, raised: bool) -> str:
    return "close to the entity's profile" if raised and values["profile_cosine"] > 0.1 else ""


PHRASINGS: dict[str, Phrasing] = {
    "title": _title, "position": _position, "spread": _spread, "competition": _competition, "role": _role,
    "names": _names, "profile": _profile,
}  # fmt: skip
