title: "Training and evaluating spacy-csd"
description: >
  Trains the paper's SVC and the full recipe on the ASAP essays, and evaluates both beside simple
  baselines. Other workflows do the same for segments, summaries, claims and topics. Put Kaggle's
  file into assets/ and run `spacy project run all`. To name other files, give the folder first:
  `spacy project run all . --vars.asap PATH --vars.folds PATH`.

vars:
  # Kaggle's .tsv or .xlsx file, or the folder that holds it
  asap: "assets"
  # "random", or a table with the columns essay_id and fold
  folds: "random"
  # For the checks and the shipped model; see assets/README.md
  letters: "assets/argument.jsonl.gz"
  news: "assets/news.jsonl.gz"
  ellipse: "assets/ellipse.jsonl.gz"
  persuade: "assets/persuade.jsonl.gz"
  # For the paper's figures: a folder with a JSON Lines file for each genre
  genres: "assets/genres"
  # For the sister components: a folder with segmentation/, summaries/, claims/ and graded/
  data: "assets"
  wordnet: "/usr/share/wordnet"
  parser: "en_core_web_sm"
  version: "0.1.0"

directories: ["assets", "corpus", "training", "metrics", "packages"]

workflows:
  all: [read, embed, train, evaluate]
  checks: [ablate, probe, transfer]
  reading: [dress, pdf-paragraphs]
  paper: [embed-genres, reproduce]
  sisters: [segments, summaries, claims, complexity]
  sister-models: [segments-model, summary-model, claim-lexicon, claims-model]

commands:
  # No deps or outputs, so that it always runs and can say where to get a missing file.
  - name: read
    help: "Read Sets 7 and 8, and assign the 80/20 split and the folds"
    script:
      - 'python -m scripts read "${vars.asap}" "${vars.folds}"'

  - name: embed
    help: "Embed every essay and compute its curves, once for all later steps"
    script:
      - "python -m scripts embed"
    deps: [corpus/essays.json, configs/full.cfg]
    outputs:
      - corpus/set7-train.spacy
      - corpus/set7-test.spacy
      - corpus/set8-train.spacy
      - corpus/set8-test.spacy

  - name: train
    help: "Train a pipeline for each set and recipe on 80% of the essays"
    script:
      - "python -m spacy train configs/full.cfg --output training/set7-full --paths.train corpus/set7-train.spacy --paths.dev corpus/set7-test.spacy"
      - "python -m spacy train configs/paper.cfg --output training/set7-paper --paths.train corpus/set7-train.spacy --paths.dev corpus/set7-test.spacy"
      - "python -m spacy train configs/full.cfg --output training/set8-full --paths.train corpus/set8-train.spacy --paths.dev corpus/set8-test.spacy"
      - "python -m spacy train configs/paper.cfg --output training/set8-paper --paths.train corpus/set8-train.spacy --paths.dev corpus/set8-test.spacy"
    deps: [configs/full.cfg, configs/paper.cfg, corpus/set7-train.spacy, corpus/set8-train.spacy]
    outputs:
      - training/set7-full/model-best
      - training/set7-paper/model-best
      - training/set8-full/model-best
      - training/set8-paper/model-best

  - name: evaluate
    help: "Report agreement on the other 20% and on the folds, beside the baselines and the paper"
    script:
      - "python -m scripts evaluate"
    deps:
      - corpus/folds.json
      - corpus/set7-test.spacy
      - corpus/set8-test.spacy
      - training/set7-full/model-best
      - training/set7-paper/model-best
      - training/set8-full/model-best
      - training/set8-paper/model-best
    outputs: [metrics/agreement.md, metrics/agreement.json, training/set7-folds, training/set8-folds]

  - name: ablate
    help: "Measure what each group of features adds"
    script:
      - "python -m scripts ablate"
    deps: [metrics/agreement.json]
    outputs: [metrics/ablation.md, metrics/ablation.json]

  - name: probe
    help: "Score shuffled, mixed, padded and harmlessly changed essays"
    script:
      - 'python -m scripts probe "${vars.news}" "${vars.letters}" "${vars.parser}"'
    deps: [training/set7-folds, training/set8-folds, spacy_csd/organization/default]
    outputs: [metrics/probes.md, metrics/probes.json]

  - name: transfer
    help: "Test the shipped model on ELLIPSE, whose prompts it never saw"
    script:
      - 'python -m scripts transfer "${vars.ellipse}" "${vars.news}" "${vars.letters}" "${vars.parser}"'
    deps: [spacy_csd/organization/default]
    outputs: [metrics/transfer.md, metrics/transfer.json]

  - name: dress
    help: "Score the same essays with headers, references, other layouts and as Word and PDF files"
    script:
      - 'python -m scripts dress "${vars.persuade}" "${vars.ellipse}"'

  - name: pdf-paragraphs
    help: "Find the paragraphs of essays that LibreOffice saved as PDF"
    script:
      - 'python -m scripts pdf_paragraphs "${vars.persuade}"'

  - name: embed-genres
    help: "Compute the curves of every text of every genre"
    script:
      - 'python -m scripts embed_genres "${vars.genres}"'
    deps: [configs/full.cfg, "${vars.genres}"]
    outputs: [corpus/genres]

  - name: reproduce
    help: "Make the figures and tables of the paper's sections 4, 5 and 7"
    script:
      - "python -m scripts reproduce"
    deps: [corpus/genres]
    outputs: [metrics/paper.md, metrics/paper.json, metrics/figures]

  - name: default-model
    help: "Rebuild the model that ships in the package"
    script:
      - 'python -m scripts build_default "${vars.letters}" spacy_csd/organization/default'
    deps: [corpus/set8-train.spacy, corpus/set8-test.spacy]
    outputs: [spacy_csd/organization/default]

  - name: segments
    help: "Compare the segmenters, the cohesion method's ties and TextTiling"
    script:
      - 'python -m scripts evaluate_segments "${vars.data}/segmentation" "${vars.wordnet}"'
    deps: [spacy_csd/segmentation/default]
    outputs: [metrics/segments.md, metrics/segments.json]

  - name: summaries
    help: "Compare the summarizers, the first sentences and PyTextRank"
    script:
      - 'python -m scripts evaluate_summaries "${vars.data}/summaries" "${vars.parser}"'
    deps: [spacy_csd/summary/default]
    outputs: [metrics/summaries.md, metrics/summaries.json]

  - name: claims
    help: "Compare the claim ranker, the query method and simple baselines"
    script:
      - 'python -m scripts evaluate_claims "${vars.data}/claims"'
    deps: [spacy_csd/claims/default]
    outputs: [metrics/claims.md, metrics/claims.json]

  - name: complexity
    help: "Correlate the topic measures with texts' levels, also with length controlled"
    script:
      - 'python -m scripts complexity "${vars.data}/graded"'
    deps: ["${vars.data}/graded"]
    outputs: [metrics/complexity.md, metrics/complexity.json]

  - name: segments-model
    help: "Rebuild the segmenter that ships in the package"
    script:
      - 'python -m scripts train_segments "${vars.data}/segmentation/wiki300.jsonl.gz" "${vars.genres}" spacy_csd/segmentation/default'
    deps: ["${vars.data}/segmentation/wiki300.jsonl.gz"]
    outputs: [spacy_csd/segmentation/default]

  - name: summary-model
    help: "Rebuild the summarizer that ships in the package"
    script:
      - 'python -m scripts train_summary "${vars.data}/summaries" spacy_csd/summary/default'
    deps: ["${vars.data}/summaries"]
    outputs: [spacy_csd/summary/default]

  - name: claim-lexicon
    help: "Induce the claim lexicon that ships in the package, with Wikipedia's titles as concepts"
    script:
      - 'python -m scripts claim_lexicon "${vars.data}/segmentation/wiki300.jsonl.gz" "${vars.parser}" spacy_csd/claims/default/lexicon.txt'
    deps: ["${vars.data}/segmentation/wiki300.jsonl.gz"]
    outputs: [spacy_csd/claims/default/lexicon.txt]

  - name: claims-model
    help: "Rebuild the claim ranker that ships in the package"
    script:
      - 'python -m scripts train_claims "${vars.data}/claims" spacy_csd/claims/default'
    deps: ["${vars.data}/claims"]
    outputs: [spacy_csd/claims/default/model.json, spacy_csd/claims/default/arrays.safetensors]

  - name: package
    help: "Build an installable wheel of each set's full pipeline"
    script:
      - "python -m spacy package training/set7-full/model-best packages --name csd_asap7 --version ${vars.version} --build wheel --force"
      - "python -m spacy package training/set8-full/model-best packages --name csd_asap8 --version ${vars.version} --build wheel --force"
    deps: [training/set7-full/model-best, training/set8-full/model-best]
    outputs: [packages]
