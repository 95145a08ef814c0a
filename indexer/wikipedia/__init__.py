"""Wikipedia: live pages, dumps and wikitext."""

from typing import TYPE_CHECKING

from .._util import on_demand

if TYPE_CHECKING:
    from .live import AmbiguousTitle as AmbiguousTitle
    from .live import Wikipedia as Wikipedia

__getattr__ = on_demand(__name__)
