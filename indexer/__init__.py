"""Getting data in: records, settings, the engine, file formats, Wikipedia, bulk loading."""

from typing import TYPE_CHECKING

from ._util import on_demand

if TYPE_CHECKING:
    from .errors import BynameError
    from .formats.runs import read_judgments, read_run
    from .knowledge.facts import index_facts
    from .knowledge.sentences import index_sentences
    from .loading.stream import index_documents, index_stream
    from .records import Document
    from .settings import Part
    from .sources.manage import Source, add_sources, export_sources, list_sources, remove_sources
    from .store.backup import export_collection, import_collection
    from .store.collection import Collection
    from .store.status import index_status

__all__ = [
    "BynameError",
    "Collection",
    "Document",
    "Part",
    "Source",
    "add_sources",
    "export_collection",
    "export_sources",
    "import_collection",
    "index_documents",
    "index_facts",
    "index_sentences",
    "index_status",
    "index_stream",
    "list_sources",
    "read_judgments",
    "read_run",
    "remove_sources",
]
__getattr__ = on_demand(
    __name__,
    {
        "store.backup": "export_collection import_collection",
        "store.collection": "Collection",
        "errors": "BynameError",
        "knowledge.facts": "index_facts",
        "records": "Document",
        "formats.runs": "read_judgments read_run",
        "knowledge.sentences": "index_sentences",
        "settings": "Part",
        "sources.manage": "Source add_sources export_sources list_sources remove_sources",
        "store.status": "index_status",
        "loading.stream": "index_documents index_stream",
    },
)
