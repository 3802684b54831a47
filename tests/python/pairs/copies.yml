# Pairs that say the same, in the layout of different.yml. A model wrote them.
en inside:
  - ["The hall seats 1,250 men, in a town of 12,500.", "The hall seats 1250 men, in a town of 12500."]
  - ["It ends Friday 14 March 2025 at noon.", "It ends Friday March 14, 2025 at noon."]
  - ["Please don&#39;t park there.", "Please don't park there."]
  - ["It is *very* wide and *far too* deep.", "It is very wide and far too deep."]
  - ["It costs $1,250 a year.", "It costs $1250 a year."]
  - ["It costs $125,500 for 250,000 copies.", "It costs $125500 for 250000 copies."]
  - ["We don't park here and we won't wait.", "We do not park here and we will not wait."]
  - ["It fell to −5 °C.", "It fell to -5 °C."]
  - ["Ask for “X200” or “X300” in sizes 10–20.", "Ask for \"X200\" or \"X300\" in sizes 10-20."]
  - ["It is due on 25/12/2024 at noon.", "It is due on 2024-12-25 at noon."]
  - ["The govern-\nment has more in-\nformation.", "The government has more information."]
en apart:
  - ["## Tools\n\n### Saws", "Tools\n=====\n\nSaws\n----"]
  - ["- Lift the lid.\n- Stir it well.", "- Lift the lid\n- Stir it well"]
  - ["- 2 eggs\n- 3 cups of flour", "• 2 eggs\n• 3 cups of flour"]
  - ["> Mind the wide gap between\n> the train and the platform.", "> Mind the wide gap between the train and the platform."]
  - ["## Getting Started\n\n## Going Further", "## Getting started\n\n## Going further"]
de inside:
  - ["Es kamen 1.250 Gäste.", "Es kamen 1250 Gäste."]
  - ["Das kostet 1.250,50 Euro.", "Das kostet 1250,50 Euro."]
  - ["Die Frist endet am 03.04.2025 um Mitternacht.", "Die Frist endet am 3. April 2025 um Mitternacht."]
  - ["Wir danken für die Vorbe-\nreitung.", "Wir danken für die Vorbereitung."]
  - ["Das „Haus am See“ bleibt offen.", "Das \"Haus am See\" bleibt offen."]
fr inside:
  - ["Le prix est de 12\u202f500 euros.", "Le prix est de 12500 euros."]
  - ["Attention : la route est fermée !", "Attention: la route est fermée!"]
  - ["La fête aura lieu le 14 mars 2025 au soir.", "La fête aura lieu le 14/03/2025 au soir."]
nl inside:
  - ["Het b\u0133zondere werk kost 1.250 euro.", "Het bijzondere werk kost 1250 euro."]
ro inside:
  - ["Acest oraş are şase străzi.", "Acest oraș are șase străzi."]
ru inside:
  - ["Срок истекает 14 марта 2025 года.", "Срок истекает 14.03.2025 года."]
  - ["Это новый ра\u0438\u0306он.", "Это новый район."]
ar inside:
  - ["عدد المقاعد ٢٥ مقعدا.", "عدد المقاعد 25 مقعدا."]
  - ["هذا كتـــاب جديد.", "هذا كتاب جديد."]
fa inside:
  - ["اين كتاب ۱۲ صفحه دارد.", "این کتاب 12 صفحه دارد."]
he inside:
  - ["הדו״ח מוכן.", "הדו\"ח מוכן."]
hi inside:
  - ["कुल २५ सीटें हैं।", "कुल 25 सीटें हैं।"]
th inside:
  - ["มีที่นั่ง ๒๕ ที่", "มีที่นั่ง 25 ที่"]
zh inside:
  - ["请在2025年3月14日以前使用 Python 报名。", "请在2025-03-14以前使用Python报名。"]
ja inside:
  - ["ｶﾞｲﾄﾞは１人５冊までです。", "ガイドは1人5冊までです。"]
ko inside:
  - ["\u1112\u1161\u11ab국 사람입니다.", "한국 사람입니다."]
