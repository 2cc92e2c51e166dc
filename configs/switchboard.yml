# The experiment of Ma et al., on Switchboard calls with the entities of SwNE.
speech: true
train: ["swne:train"]
test: ["swne:heldout"]

text: [swda, self_dialogue, changelog, wiki_leads, wiki_simple, wiki_articles]
taxonomy:
  - {kind: wordnet, data: /usr/share/wordnet}
  - dbpedia_types
  # The paper's own taxonomy; docs/data.md says where to get it.
  # - {kind: conceptnet, data: conceptnet-assertions-5.7.0.csv.gz}
teacher:
  train: ["swne:train", wikigold]
  model: {features: shape}
  may_share_labels: true
counts: {count_by: mentions}
vectors: {weights: paper}

baseline: {features: baseline}
model: {features: paper}

# Only `spacy project run report` reads this; docs/papers.md has the results.
report:
  sets:
    - {train: ["slue:train"], test: ["slue:test"]}
    # CoNLL-2003 is never downloaded: set SKIPNER_MIRROR, give your copy's paths, or drop the line.
    - {train: ["conll2003:train"], test: ["conll2003:test"]}
  vectors: [en_core_web_lg]
