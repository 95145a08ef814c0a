"""Getting data in: records, settings, the engine, file formats, Wikipedia, bulk loading."""

from typing import TYPE_CHECKING

from ._util import on_demand

if TYPE_CHECKING:
    from .errors import BynameError as BynameError
    from .formats.runs import read_judgments as read_judgments
    from .formats.runs import read_run as read_run
    from .knowledge.facts import index_facts as index_facts
    from .knowledge.sentences import index_sentences as index_sentences
    from .loading.stream import index_documents as index_documents
    from .loading.stream import index_stream as index_stream
    from .records import Document as Document
    from .settings import Part as Part
    from .sources.manage import Source as Source
    from .sources.manage import add_sources as add_sources
    from .sources.manage import export_sources as export_sources
    from .sources.manage import list_sources as list_sources
    from .sources.manage import remove_sources as remove_sources
    from .store.backup import export_collection as export_collection
    from .store.backup import import_collection as import_collection
    from .store.collection import Collection as Collection
    from .store.status import index_status as index_status

__getattr__ = on_demand(__name__)
