"""The sentence that says what happened to an entity, where a story's headline does not."""

from ...indexer.store.collection import Collection
from ...indexer.text.splitter import sentences
from ...retrieval.documents import find_documents
from .story import Story, is_comment


def story_lines(collection: Collection, stories: list[Story]) -> list[str]:
    """For each story, a whole sentence of its reports, or "" if its headline is enough."""
    wanting = {story.best.id for story in stories if is_comment(story.best) or not story.best.title_marks}
    bodies = {document.id: document.body for document in find_documents(collection, wanting)}
    lines = []
    for story in stories:
        found = sentences(bodies.get(story.best.id, ""))
        line = next((each for each in found if any(name in each for name in story.best.mentions)), "")
        lines.append(" ".join(line.split()))
    return lines
