"""spaCy's English dependency parser. Importing spaCy takes a second or two, so it waits for the first sentence."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ...indexer.engine.install import MODEL, installed_model
from ...indexer.errors import BynameError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


def parse(sentences: Sequence[str]) -> list["Doc"]:
    if not sentences:
        return []
    chosen = os.environ.get("BYNAME_PARSER")
    return list(_load(Path(chosen).expanduser() if chosen else installed_model()).pipe(sentences, batch_size=64))


@cache
def _load(folder: Path) -> "Language":
    import spacy

    try:
        return spacy.load(folder, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise BynameError(
            f"Could not load the English parser from {folder}: {error}. "
            f"BYNAME_PARSER must name the folder of spaCy's {MODEL} that holds config.cfg."
        ) from None
