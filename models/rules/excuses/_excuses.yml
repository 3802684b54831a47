models:
  - name: typography
    description: |
      One row for each difference that is a quote, dash, ligature or entity in another form, and a trade mark sign that
      only one side has.

      **Example.** `“ﬁne”` and `"fine"`.

      **Limit.** Code, raised figures and fractions are not typography.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - &a_chunk
        name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - &b_chunk
        name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - &difference_number
        name: difference_number
        description: The row of `differences` that is excused.

  - name: markup
    description: |
      One row for each difference that is marks that only say how text is shown: emphasis, headings, bullets, quotes,
      code fences, rulers and plain tags.

      **Example.** `* **First**` and `- First`.

      **Limit.** A mark counts only in its place, and emphasis only in pairs, so `(*)` is content. Struck-out text is
      never excused.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: spacing
    description: |
      One row for each difference that is a space beside punctuation or a sign, before a unit, or in a script that is
      written without spaces.

      **Example.** `p < 0.05` and `p<0.05`; `5 mg` and `5mg`.

      **Limit.** A space between letters or between digits counts, as do spaces in code, in a path and before a minus
      sign or an option.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: line_end
    description: |
      One row for each difference that is a word or an address that is broken at a line's end.

      **Example.** `recom-` and `mendations` on two lines; a link that wraps.

      **Limit.** A hyphen counts inside a line, before a capital, and in an address or a file's name. At a line's end,
      `re-` and `sign` pass for `resign`, since nothing tells that hyphen from a typesetter's.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: heading_case
    description: |
      One row for each difference that is a word of a heading in capitals, or with a capital first letter.

      **Example.** `Safety at the dock` and `SAFETY AT THE DOCK`.

      **Limit.** Case counts in prose and code, and in a heading's symbols and units: `CO` and `Co`, `mW` and `MW`.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: closing_punctuation
    description: |
      One row for each difference that is the mark that closes a heading or a paragraph, and one clause mark for another
      in Chinese or Japanese.

      **Example.** `Methods:` and `Methods`; a last full stop that one side lacks.

      **Limit.** Punctuation inside a sentence counts, as in `No, entry`, and so does a question mark.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: respelt_figure
    description: |
      One row for each difference that is one date or number in two spellings.

      **Example.** `14 March 2025` and `March 14, 2025`; `1,000` and `1000`.

      **Limit.** `1,500` is not `1.500`, and a date such as `03/04/2025`, which reads two ways, matches only itself.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: raised_text
    description: |
      One row for each difference that is raised or lowered text in another notation, or flattened by a format that
      cannot carry it.

      **Example.** `HbA<sub>1c</sub>` and `HbA1c`; `ApoE<sup>-/-</sup>` and `ApoE(-/-)`.

      **Limit.** Flattening may not run two numbers together or make a subtraction, so `10<sup>2</sup>` is not `102`.
      Nor is `x²` `x2`, since plain text could have kept it.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: contraction
    description: |
      One row for each difference that is an English negation written out or contracted.

      **Example.** `don't` and `do not`.

      **Limit.** Other apostrophes count.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: typo
    description: |
      One row for each difference that is a slip: two letters in the wrong order, one doubled, or words run together.
      The slip must be rare in the corpus and in no English dictionary, and the other spelling must be in one.

      **Example.** `recieve` and `receive`; `plateletderived` and `platelet-derived`.

      **Limit.** Another letter, or one more, may make a rare word: `silicone` is not `silicon`. Names, short words and
      code count too.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: link_target
    description: |
      One row for each difference that is one address with and without tracking parameters or a page's suffix, and a
      link's target where the other side cannot carry it.

      **Example.** `/guide.md` and `/guide.html`; a link beside a plain text that has none at all.

      **Limit.** Two targets that disagree count, as does a link to another site that one of two linked texts lacks.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: table_notation
    description: |
      One row for each difference that is the borders of a table's cells in another notation, or missing from a text
      that has no tables.

      **Example.** A table with `|` and the same table with tabs.

      **Limit.** A cell in another place counts. So do the borders of a row with an empty cell, since without them its
      place is lost.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: page_furniture
    description: |
      One row for each difference that is page numbers that run through the pages, a running header that only names the
      document or its owner, and a menu at either end.

      **Example.** `Staff Handbook | Page 2 of 9` on each page of a printout.

      **Limit.** A lone `page 3` counts. So does a running line with a figure, a negation, a status such as `DRAFT` or a
      statement, unless the other text has those words too.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: copyright_notice
    description: |
      One row for each difference that is a closing copyright notice that only one side has, and that holds nothing but
      years, names and the usual phrases.

      **Example.** `© 2024 Acme Ltd. All rights reserved.`

      **Limit.** Any further sentence counts, such as terms of use, and so do two notices that disagree.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: not_in_format
    description: |
      One row for each difference that is what the other side's format cannot carry: Markdown's front matter and
      comments, and indentation in a PDF.

      **Example.** A Markdown page and the HTML that was made from it.

      **Limit.** Front matter or a comment that states a status, such as `draft: true`, counts. So does all of this
      between two files of one format.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: title_line
    description: |
      One row for each difference that is an opening line that only one side has, where it is the other side's title.

      **Example.** A page that starts with its heading, and an export that keeps the heading in its `title` column.

      **Limit.** Any other opening line counts.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: harmless_cause
    description: |
      One row for each difference whose cause someone called harmless in `neardup review`.

      **Example.** The answer yes to `only one side has "Sent from my phone"`.

      **Limit.** An answer about a kind of difference covers only case, punctuation, spacing and marks, away from
      figures and code, and gives way to an answer about the very words. One no outweighs any yes.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: site_footer
    description: |
      One row for each difference that is the footer of a web page, where the other side is the page's source.

      **Example.** `<footer>© 2024 Quay Ltd. Built with Hugo.</footer>` under a page that is also there as Markdown.

      **Limit.** The markup must call it a footer, outside the main content and last on the page. It must give a
      copyright, a date of change or a generator, and no status such as `draft`. Between two web pages it counts.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number

  - name: built_from_source
    description: |
      One row for each difference that a site builder fills in: the text and address of a cross-reference, and the
      number of a section.

      **Example.** ``:ref:`setup` `` and `[Setting up](install.html#setup)`; `Fares` and `2.1. Fares` as headings.

      **Limit.** The link must lead to the label that the source names. Two different numbers count.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *difference_number
