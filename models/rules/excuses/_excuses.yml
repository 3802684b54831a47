models:
  - name: typography
    description: |
      One row for each difference that is a character in another form that a standard makes the same: a ligature, an
      entity, a full-width form, a quote or a dash.

      **Ground.** Proved. Quotes and dashes must be in prose, and beside a protected token more than one must have
      changed. So must an ellipsis or an arrow that joins two words. Long dashes must all have changed. A trade mark
      sign that one side lacks must be systematic.

      **Example.** `“ﬁne”` and `"fine"`; Arabic and Persian kaf in a Persian text.

      **Limit.** An em dash between two words is no hyphen. Code, fractions and raised figures count. So do joiners,
      vowel points, accents and the Chinese comma for lists.

      | script | one spelling, by this excuse or another | a difference |
      |---|---|---|
      | all | composed and decomposed letters; other scripts' decimal digits | letters that only look alike |
      | Latin | ligatures; in Romanian, `ş` and `ș` | `ß` and `ss`; Turkish `ı` and `i` |
      | Cyrillic, Greek | nothing more | `е` and `ё`; stress marks; the Greek question mark |
      | Arabic | presentation forms; tatweel; both kafs; in Persian and Urdu, both yehs | hamza; `ة` and `ه`; `ى` and `ي` |
      | Hebrew | geresh, gershayim and maqaf against ASCII | vowel points |
      | Chinese, Japanese | widths; spaces beside Latin text | simplified and traditional; hiragana and katakana |
      | Korean, Thai | in Thai, a line break between letters | spaces |
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: &columns
      - name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: difference_number
        description: The row of `differences` that is excused.
      - name: ground
        description: Why it is harmless. One that is `systematic` never holds for a protected token.

  - name: markup
    description: |
      One row for each difference that is a mark that only says how text is shown: emphasis, headings, bullets, fences,
      rulers and plain tags.

      **Ground.** Proved where the other side says the same by another mark, as `**` and `<b>` do. Otherwise systematic:
      all such marks changed, and there are several or the two formats differ in them.

      **Example.** `* **First**` and `* _Then_` against `- First` and `- Then`.

      **Limit.** One bold phrase, one bullet of five and one heading's level count. So do marks in code and diffs, and
      who is quoted. Emphasis that picks an item, a cell or an alternative, or that the text explains, shows no pattern.
      Nor do backticks or globs such as `*tmp*` alone, or bullets on lone entries among plain ones. List numbers count
      where the text cites one, or where only one list loses them.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: spacing
    description: |
      One row for each difference that is a space that the rules of prose leave free, or line breaks and indentation
      that one side has lost everywhere.

      **Ground.** Proved in prose, beside punctuation or a relation, and between a figure and a word of the list `unit`.
      Systematic for line breaks, indented paragraphs, and spaces between Chinese or Japanese characters.

      **Example.** `p < 0.05` and `p<0.05`; `5 mg` and `5mg`.

      **Limit.** A space between letters or digits counts, as does one beside a sign or in code.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: line_end
    description: |
      One row for each difference that is a word or an address that is broken at a line's end.

      **Ground.** Proved where the dictionary has the whole word and not both halves, or neither half, and where an
      address breaks after a sign. Systematic in a text that is hyphenated more than once.

      **Example.** `recom-` and `mendations` on two lines; a link that wraps.

      **Limit.** `re-` and `sign` are not `resign`. A hyphen also counts inside a line, before a capital, and in an
      address or a name.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: heading_case
    description: |
      One row for each difference that is a word of a heading that is wholly in capitals or in title case.

      **Ground.** Systematic: more than one word changed, and none that should have stayed.

      **Example.** `Safety at the dock` and `SAFETY AT THE DOCK`.

      **Limit.** Case counts in prose, code, symbols and units: `CO` and `Co`, `mW` and `MW`. So do capitals that hide a
      letter, as `I` does in Turkish, or that make another word by the lists `proper` and `acronym`: `Polish`, `US`.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: closing_punctuation
    description: |
      One row for each difference that is a stop or a colon that closes headings, items or paragraphs.

      **Ground.** Systematic: all of them lost that mark, and there are several.

      **Example.** `Methods:` and `Results:` against `Methods` and `Results`.

      **Limit.** One closing mark counts, as do `?`, `!`, the Greek `;`, a mark after a figure, and punctuation inside a
      sentence.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: respelt_figure
    description: |
      One row for each difference that is one date or number in two spellings.

      **Ground.** Proved by the conventions of the text's language, or by Unicode for the digits of other scripts.

      **Example.** `14 March 2025` and `March 14, 2025`; `1,250` and `1250` in English, and `1.250` and `1250` in
      German.

      **Limit.** Where the language is not sure or is written both ways, as Spanish is, separators count. A date that
      reads two ways matches only itself, and so does one whose day or year may go with a word beside it, as in
      `platform 13 March 2026`. Separators count unless the words beside them show an amount, so `room 2.104` is not
      `room 2104`.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: raised_text
    description: |
      One row for each difference that is raised or lowered text in another notation, or on the line.

      **Ground.** Proved where both sides mark it, and for an ion's charge, a genotype and an ordinal. Otherwise
      systematic: one side has lost all such marks, and there are several or it is plain text.

      **Example.** `ApoE<sup>-/-</sup>` and `ApoE(-/-)`; `H<sub>2</sub>O<sub>2</sub>` and `H2O2`.

      **Limit.** Flattening may not run two numbers together or make a subtraction, so `10<sup>2</sup>` is not `102`.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: contraction
    description: |
      One row for each difference that is a negation written out or contracted.

      **Ground.** Proved, in prose that is known to be English.

      **Example.** `don't` and `do not`.

      **Limit.** Other apostrophes count, and so do `can not` and `could not`, which may leave a choice.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: link_target
    description: |
      One row for each difference that is one address in two spellings, or a link's target that the other side cannot
      carry.

      **Ground.** Proved for tracking parameters, a page's suffix within a site, and a relative target that printing resolved. Systematic where one side has lost all its targets, and there are several or its format has none.

      **Example.** `/guide.md` and `/guide.html`; a page beside its plain text.

      **Limit.** Two targets that disagree count, as does one link that the other side could have had, and `.html` for
      `.md` between texts of one format. So does a full address where the side that lacks it would be the keeper.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: table_notation
    description: |
      One row for each difference that is the borders of a table's cells in another notation, or missing from a text
      that has no tables.

      **Ground.** Proved where the cells are the same. Systematic where one side has lost all borders.

      **Example.** A table with `|` and the same table with tabs.

      **Limit.** A cell in another place counts. So do the borders of a row with an empty cell, since without them its
      place is lost.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: page_furniture
    description: |
      One row for each difference that is a page number, a running line that repeats the text's opening or is a
      browser's stamp, or a menu at either end.

      **Ground.** Systematic: the numbers count the pages, the line runs through them, and other pages share the menu
      unless all its words are in the list `menu`.

      **Example.** `Page 2 of 9` on each page of a printout.

      **Limit.** A lone `page 3` counts, as do two numbers that disagree and bare figures without a page of text between
      them. So does any other running line, such as `Staff Handbook` or `DRAFT`.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: copyright_notice
    description: |
      One row for each difference that is a closing notice, or a running line, that only one side has and that holds
      nothing but years and an owner.

      **Ground.** Proved: each word is a year, a word of the lists `notice`, `owner`, `body` or `place`, or part of a
      name that one of those closes.

      **Example.** `© 2024 Acme Ltd. All rights reserved.`

      **Limit.** Any other word counts, as in `© 2024 Acme Pharma (Recalled)`, and so do two notices that disagree,
      and one that the text points to.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: not_in_format
    description: |
      One row for each difference that is what the other side's format cannot carry: Markdown's front matter, comments
      and escapes, and a PDF's line breaks, indentation and colours of highlighted code.

      **Ground.** Systematic, as the format forces it. Proved for an escape, and for code that a page wraps after a
      hyphen.

      **Example.** A Markdown page and the HTML that was made from it.

      **Limit.** Front matter counts if it has a key that the list `directive` lacks, and so does a status such as
      `draft`. All of this counts between two files of one format. The side with a comment is preferred as the keeper.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: title_line
    description: |
      One row for each difference that is an opening or a running line that only one side has, where it is the other
      side's title.

      **Ground.** Proved: both have the words.

      **Example.** A page that starts with its heading, and an export that keeps the heading in its `title` column.

      **Limit.** Any other such line counts, as does one of over 40 words.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: site_footer
    description: |
      One row for each difference that is the footer of a web page, where the other side is the page's source.

      **Ground.** Proved: the markup calls it a footer, and each of its lines is in `boilerplate_lines`.

      **Example.** `<footer>© 2024 Quay Ltd. Built with Hugo.</footer>` under the pages of a site that is also there as
      Markdown.

      **Limit.** It must give a copyright, a date of change or a generator, and no status such as `draft`. Between two
      web pages it counts.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: built_from_source
    description: |
      One row for each difference that is filled in by a site builder: the text and address of a cross-reference, or the
      number of a section.

      **Ground.** Proved: the link leads to the label that the source names.

      **Example.** ``:ref:`setup` `` and `[Setting up](install.html#setup)`; `Fares` and `2.1. Fares` as headings.

      **Limit.** A link to another label counts, and so do two different numbers, and a number on one heading alone.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns

  - name: harmless_cause
    description: |
      One row for each difference that is one whose cause someone called harmless in `neardup review`.

      **Ground.** Answered.

      **Example.** The answer yes to `only one side has "Sent from my phone"`.

      **Limit.** An answer about a kind of difference covers only the rows with `is_plain`, and gives way to an answer
      about the very words. One no outweighs any yes.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns: *columns
