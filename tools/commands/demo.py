"""`byname demo`."""

import typer

from ..output.terminal import AsJson, print_json, say
from . import collection_of


def demo(context: typer.Context, as_json: AsJson = False) -> None:
    """Run both jobs on a small invented world, in the collection byname-demo.

    Example: byname demo
    """
    from ..demo.run import COLLECTION, run_demo
    from ..output.digest import digest_json, print_digest
    from ..output.dossier import dossier_json, print_dossier
    from ..output.search import print_results

    shown = run_demo(collection_of(context, COLLECTION))
    if as_json:
        parts = {"dossier": dossier_json(shown.dossier), "digest": digest_json(shown.digest)}
        return print_json(vars(shown) | {"collection": COLLECTION} | parts)
    say("The sample is a model-written, invented world. It shows how Byname works, not how well.", dim=True)
    say(f"Indexed {shown.documents} documents, {shown.sentences} sentences and {shown.facts} facts.")
    say(f"Found {shown.run.hits} hits for {shown.run.entities} entities; {shown.run.classes['central']} are central.")
    for results in shown.namesakes:
        say()
        say(f"Search: {results.entity}", bold=True, underline=True)
        print_results(results)
    say()
    print_dossier(shown.dossier)
    say()
    print_digest(shown.digest)
    say()
    say(f"Next, read and rate the stories in the inbox: byname --collection {COLLECTION} serve", bold=True)
    say("When you are done: byname engine stop")
