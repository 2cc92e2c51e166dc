title: "SkipNER: named entities in conversations"
description: >-
  Builds a lexicon from unlabelled text, trains a CRF that reads it, and packages the result.
  Choose the data with `spacy project run all . --vars.recipe NAME`, where configs/NAME.yml is a
  recipe. docs/workflow.md describes the steps and the recipes.

vars:
  recipe: "sample"

workflows:
  all: [fetch, convert, baseline, lexicon, train, evaluate, package]
  report: [fetch, convert, baseline, experiments]

# On Windows, spaCy would pass quotation marks in a script on as part of the path.
commands:
  - name: fetch
    help: "Fetch and verify the recipe's data, and write a plan for each other step"
    script: ["python -m skipner_spacy fetch configs/${vars.recipe}.yml work/${vars.recipe}"]
    no_skip: true

  - name: convert
    help: "Convert labelled data to .spacy files and text to shards"
    script: ["python -m skipner_spacy step convert work/${vars.recipe}"]
    deps: ["work/${vars.recipe}/plans/convert.json"]
    outputs: ["work/${vars.recipe}/labelled", "work/${vars.recipe}/text"]

  - name: baseline
    help: "Train the models that read no lexicon: the POS tagger, the teacher and the baseline"
    script: ["python -m skipner_spacy step baseline work/${vars.recipe}"]
    deps:
      - "work/${vars.recipe}/plans/baseline.json"
      - "work/${vars.recipe}/labelled/tagger.spacy"
      - "work/${vars.recipe}/labelled/teacher.spacy"
      - "work/${vars.recipe}/labelled/names"
      - "work/${vars.recipe}/labelled/train.spacy"
    outputs:
      - "work/${vars.recipe}/tagger"
      - "work/${vars.recipe}/teacher"
      - "work/${vars.recipe}/baseline"

  - name: lexicon
    help: "Tag and count the text, then train and cluster the vectors"
    script: ["python -m skipner_spacy step lexicon work/${vars.recipe}"]
    deps:
      - "work/${vars.recipe}/plans/lexicon.json"
      - "work/${vars.recipe}/text"
      - "work/${vars.recipe}/tagger"
      - "work/${vars.recipe}/teacher"
    outputs: ["work/${vars.recipe}/lexicon"]

  - name: train
    help: "Train the model"
    script: ["python -m skipner_spacy step train work/${vars.recipe}"]
    deps:
      - "work/${vars.recipe}/plans/train.json"
      - "work/${vars.recipe}/labelled/train.spacy"
      - "work/${vars.recipe}/labelled/parts"
      - "work/${vars.recipe}/tagger"
      - "work/${vars.recipe}/lexicon"
    outputs: ["work/${vars.recipe}/model"]

  - name: evaluate
    help: "Score the baseline and the model on the test data"
    script: ["python -m skipner_spacy step evaluate work/${vars.recipe}"]
    deps:
      - "work/${vars.recipe}/plans/evaluate.json"
      - "work/${vars.recipe}/labelled/test.spacy"
      - "work/${vars.recipe}/baseline"
      - "work/${vars.recipe}/model"
    outputs: ["work/${vars.recipe}/scores.json"]

  - name: package
    help: "Build a wheel of the model"
    script: ["python -m skipner_spacy step package work/${vars.recipe}"]
    deps: ["work/${vars.recipe}/model"]
    outputs: ["work/${vars.recipe}/package"]

  - name: experiments
    help: "Run the papers' experiments and write the report; it keeps each result for a rerun"
    script: ["python -m skipner_spacy report configs/${vars.recipe}.yml work/${vars.recipe}"]
    no_skip: true

  - name: ship
    help: "Make the model of the recipe english the one in skipner_spacy/builtin"
    script: ["python -m skipner_spacy step ship work/${vars.recipe}"]
    deps: ["work/${vars.recipe}/model", "work/${vars.recipe}/tagger"]
