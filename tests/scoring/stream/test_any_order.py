"""Any order of loading, revising, watching, running, judging and re-adding ends as one load and one run do."""

import json
from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from byname.indexer.engine.bulk import Bulk
from byname.indexer.formats.times import DAY
from byname.indexer.loading.stream import index_stream
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.store import remove_entities
from byname.retrieval.identity import samples
from byname.scoring.stream import judge_hit, read_hits, run_stream, watch_stream

START = 1331000000
ENTITIES = ["Mara Quill", "Orvane Cocoa Board"]
TEXTS = [
    "Mara Quill won the Tesmark prize for her novel about lighthouse keepers.",
    "Mara Quill won the Tesmark prize for her novel about lighthouse keepers, the jury said.",
    "The Orvane Cocoa Board (ORCB) will buy beans for its buffer stock.",
    "The ORCB raised its buffer stock of beans, and Mara Quill objected.",
    "Quill sailed on the ferry Halden.",
    "The editor Oskar Quill has left Lantern House.",
    "The Orvane Cocoa Board met on Monday. Growers said that Orvane pays too little, and the OCB agreed.",
    "Growers said that Orvane pays late.",
    "The ferry called at Port Orvane Harbour, where the editor Oskar Quill came aboard.",
    "Mara Quill wrote a novel. Critics say that Quill is at her best.",
    "The OCB raised its price.",
    "This story has been withdrawn.",
]
texts, days, entities = st.sampled_from(TEXTS), st.sampled_from([0, 1, 2, 4, 5, 40, 400]), st.sampled_from(ENTITIES)
copies = st.sampled_from([1, 3, 9])  # three teach a name, and nine contest one


def test_any_order_gives_the_hits_of_one_run_and_announces_each_once(new_collection, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(samples, "PER_YEAR", 10)  # so that samples fill, and documents leave them

    class Steps(RuleBasedStateMachine):
        @initialize()
        def start(self):
            self.collection, self.folder = new_collection(), tmp_path_factory.mktemp("stream")
            self.stories, self.loaded, self.announced = [], 0, Counter()
            add_entities(self.collection, ENTITIES, title_only=True)
            self.watch()

        def save(self):
            for half in (0, 1):
                rows = [json.dumps(story) + "\n" for story in self.stories[half::2]]
                if rows:
                    (self.folder / f"{half}.jsonl").write_text("".join(rows))

        @rule(new=st.lists(st.tuples(texts, days, copies), min_size=1, max_size=3))
        def publish(self, new):
            for text, day in [(text, day) for text, day, count in new for _ in range(count)]:
                number = len(self.stories)
                url = f"https://example.org/story/{number}"
                self.stories.append({"id": f"s{number}", "url": url, "time": START + day * DAY + number, "body": text})
            self.save()

        @precondition(lambda self: self.stories)
        @rule(pick=st.integers(0, 50), text=texts, day=st.none() | days)
        def revise(self, pick, text, day):
            story = self.stories[pick % len(self.stories)]
            story |= {"body": text} if day is None else {"body": text, "time": START + day * DAY}
            self.save()

        @rule()
        def load(self):
            index_stream(self.collection, self.folder)
            self.loaded = len(self.stories)

        @rule()
        def watch(self):
            self.announced.update(hit.key for hit in watch_stream(self.collection, self.folder, once=True))
            self.loaded = len(self.stories)

        @rule(since=st.none() | days)
        def run(self, since):
            run_stream(self.collection, since=None if since is None else START + since * DAY)

        @precondition(lambda self: self.loaded)
        @rule(pick=st.integers(0, 50), entity=entities, rating=st.sampled_from([-1, 2]))
        def judge(self, pick, entity, rating):
            judge_hit(self.collection, f"s{pick % self.loaded}", entity, rating)

        @rule(entity=entities, removed=st.booleans())
        def add_again(self, entity, removed):
            if removed:
                remove_entities(self.collection, [entity])
            add_entities(self.collection, entity, title_only=True)

        def teardown(self):
            if not hasattr(self, "collection"):
                return
            self.watch()
            once = new_collection()
            index_stream(once, self.folder)
            add_entities(once, ENTITIES, title_only=True)
            with Bulk(once.engine) as bulk:
                for found in once.engine.scan(self.collection.index("corrections"), {}):
                    bulk.index(once.create("corrections"), found["_id"], found["_source"])
            once.refresh("corrections")
            run_stream(once)
            assert list(read_hits(self.collection)) == list(read_hits(once))
            assert set(self.announced.values()) <= {1}
            assert {hit.key for hit in read_hits(once, least="neutral")} <= set(self.announced)
            self.collection.drop(), once.drop()

    run_state_machine_as_test(Steps, settings=settings(max_examples=8, stateful_step_count=25))
