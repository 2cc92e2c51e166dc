# Builds the shipped model, from openly licensed sources only. The labels that en_core_web_trf and
# en_core_web_lg gave are saved in english/, so it needs no transformer: only en_core_web_lg, for its
# vectors.
text:
  [self_dialogue, changelog, wiki_leads, wiki_simple, wiki_articles, earnings21, earnings22, qmsum,
   sgd]
taxonomy: [dbpedia_types]
tagger: ["ewt:train", "gum:train"]

name_lists:
  taxonomy: [given_names, surnames, world_names, cities, brands, addresses]
  labels: {given name: PER, surname: PER, city: LOC, brand: ORG}
  swaps: {GPE: city, ORG: brand}
  left_out: [configs/english/held-out-names.tsv]

silver:
  pipeline: en_core_web_trf
  words:
    sgd: 150000
    self_dialogue: 650000
    wiki_articles: 450000
    changelog: 450000
    earnings22: 250000
    earnings21: 130000
    qmsum: 200000
    wiki_simple: 300000
    wiki_leads: 120000
  # The two pipelines make different errors, so a model gains from both.
  others:
    - pipeline: en_core_web_lg
      words: {self_dialogue: 900000, changelog: 450000, wiki_simple: 600000, wiki_leads: 250000}
  saved: configs/english
  label_map:
    {PERSON: PERSON, ORG: ORG, GPE: GPE, LOC: LOC, FAC: FAC, NORP: NORP, WORK_OF_ART: WORK_OF_ART,
     PRODUCT: PRODUCT, EVENT: EVENT, LANGUAGE: LANGUAGE, LAW: LAW, DATE: DATE, TIME: TIME,
     CARDINAL: CARDINAL, ORDINAL: ORDINAL, MONEY: MONEY, PERCENT: PERCENT, QUANTITY: QUANTITY}
  teacher_share: 0.5
  known_names:
    taxonomy: [dbpedia_types, configs/english/holidays.tsv]
    definitions: [wiki_leads, wiki_simple, wiki_articles]
    person: PERSON
    # The pipelines take these names for dates.
    sure: [holiday]
    concepts:
      PERSON:
        [activist, actor, actress, architect, artist, athlete, author, boxer, businessman,
         character, coach, comedian, composer, cricketer, cyclist, dancer, diplomat, director,
         driver, engineer, fictional character, filmmaker, footballer, golfer, governor, guitarist,
         gymnast, historian, journalist, king, lawyer, leader, linebacker, manager, military person,
         musical artist, musician, novelist, office holder, officer, painter, person, personality,
         philosopher, physicist, pianist, pitcher, player, playwright, poet, politician, presenter,
         president, prime minister, producer, professor, quarterback, queen, racer, rapper, royalty,
         runner, scientist, screenwriter, singer, singer-songwriter, skater, skier, soccer manager,
         songwriter, superhero, swimmer, wrestler, writer]
      GPE:
        [administrative region, borough, capital, city, commune, country, county, district, hamlet,
         locality, municipality, neighborhood, neighbourhood, parish, province, settlement, state,
         suburb, town, township, village]
      LOC: [island, lake, mountain, mountain range, park, region, resort, river, volcano]
      FAC: [airport, arena, bridge, building, castle, highway, road, skyscraper, stadium, street]
      ORG:
        [agency, airline, association, automaker, band, bank, broadcast network, chain, channel,
         club, college, company, conglomerate, corporation, duo, government agency, group,
         hockey team, label, league, maker, manufacturer, military unit, network, newspaper,
         organisation, organization, party, political party, publisher, radio station, record label,
         retailer, school, soccer club, soccer league, studio, team, television station, trio,
         university]
      WORK_OF_ART:
        [album, award, book, cartoon, comedy, drama, episode, film, franchise, game, miniseries,
         movie, musical, novel, opera, painting, play, poem, series, show, single, sitcom, song,
         television episode, television show, video game]
      PRODUCT:
        [aircraft, automobile, browser, car, console, information appliance, programming language,
         software]
      EVENT: [battle, championship, competition, festival, holiday, military conflict, tournament, war]
      NORP: [ethnic group]
      LANGUAGE: [language]
      LAW: [treaty]

teacher:
  train:
    - data: "silver:teacher"
      label_map:
        {PERSON: PER, GPE: LOC, FAC: LOC, NORP: MISC, WORK_OF_ART: MISC, PRODUCT: MISC, EVENT: MISC,
         LANGUAGE: MISC, LAW: MISC}
      only: [PER, LOC, ORG, MISC]
  # It reads the lexicon that is shipped when the recipe runs.
  model: {lexicons: [builtin], augment: false, epochs: 3, min_count: 3, learn_rate: 0.1, margin: 0}
# The text is public, and many names are in only one article.
counts: {count_by: mentions}
vectors: {clusters: [500, 1500, 3000]}
pretrained: {source: en_core_web_lg}

train:
  - data: "silver:student"
    only: &names [PERSON, ORG, GPE, LOC, FAC, NORP, WORK_OF_ART, PRODUCT, EVENT, LANGUAGE, LAW]
    vary: {people: 0.55, pronouns: 1, names: 0.3, numbers: 0.3, disfluencies: 0.4}
  - {data: configs/english/dialogues.yml, generate: 42000, only: *names, vary: {disfluencies: 0.4}}
  - wikigold
  - uner_ewt
  - "gum:train"
  - "btc:train"
  - "multiconer:train"
test: ["btc:test"]
# On text that it was not trained on, the model is otherwise too sure.
temperature: 1.25
model:
  epochs: 3
  min_count: 3
  rho1: 0.5
  seed: 1
  margin: 1
  mention_bonus: 3
  hierarchy:
    LOC: [GPE, LOC, FAC]
    MISC: [NORP, WORK_OF_ART, PRODUCT, EVENT, LANGUAGE, LAW]
    ORG: [ORG]
    PER: [PERSON]

parts:
  numbers:
    temperature: 1.8
    train:
      - data: "silver:student"
        only: &numbers [DATE, TIME, CARDINAL, ORDINAL, MONEY, PERCENT, QUANTITY]
        vary: {numbers: 0.6, disfluencies: 0.4}
      - {data: "silver:teacher", only: *numbers, vary: {numbers: 0.6, disfluencies: 0.4}}
    model:
      features: numbers
      epochs: 3
      min_count: 3
      rho1: 1
      hierarchy:
        AMOUNT: [CARDINAL, ORDINAL, MONEY, PERCENT, QUANTITY]
        WHEN: [DATE, TIME]
  personal:
    train:
      - data: configs/english/personal.yml
        generate: 30000
        asides: [self_dialogue, qmsum]
        only: &personal [PER, ADDRESS, PHONE, EMAIL, BIRTH_DATE, CARD_NUMBER, ID_NUMBER]
        vary: {disfluencies: 0.3}
      - data: "multidogo:train"
        label_map:
          {name: PER, username: PER, address: ADDRESS, current_zipcode: ADDRESS,
           new_zipcode: ADDRESS, email_address: EMAIL, phone_number: PHONE, phonenumber: PHONE,
           card_number: CARD_NUMBER, ssn: ID_NUMBER, account_number: ID_NUMBER,
           target_account_number: ID_NUMBER, account_id: ID_NUMBER, claimid: ID_NUMBER,
           booking_confirmation_number: ID_NUMBER, policyid: ID_NUMBER, password: ID_NUMBER}
        # Its dates have lost their marks, so they look like any other number of six or eight digits.
        unknown:
          [current_city, new_city, company_name, item_code, order_number, police_notified, date,
           charge_date, lastuseddate, start_date, end_date, charge_time, lastusedtime,
           arrival_time, departure_time]
        only: *personal
        vary: {numbers: 0.35}
      - data: "evi:train"
        label_map: {name: PER, postcode: ADDRESS, dob: BIRTH_DATE}
        only: *personal
        vary: {numbers: 0.3}
      - data: sgd
        words: 100000
        label_map:
          {phone_number: PHONE, address: ADDRESS, street_address: ADDRESS, venue_address: ADDRESS,
           address_of_location: ADDRESS}
        unknown: [destination, location, event_location, dentist_name, stylist_name]
        only: *personal
        vary: {numbers: 0.5}
      # Ordinary talk, in which this part should find nothing.
      - {data: self_dialogue, words: 150000, only: *personal, vary: {numbers: 0.6, disfluencies: 0.6}}
      - {data: qmsum, words: 120000, only: *personal, vary: {numbers: 0.6}}
      - {data: earnings22, words: 60000, only: *personal, vary: {numbers: 0.6}}
      - {data: changelog, words: 100000, only: *personal, vary: {numbers: 0.6, disfluencies: 0.6}}
    model: {features: personal, epochs: 4, min_count: 3, rho1: 0.3, learn_rate: 0.05}
