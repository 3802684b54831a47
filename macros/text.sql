{# A text on one line, with single spaces. Adding a space at each end and cutting it off is quicker than `trim`. #}
{% macro single_spaced(text) -%}
    regexp_replace(
        ' ' || replace(replace(replace(replace({{ text }}, chr(10), ' '), chr(13), ' '), chr(9), ' '), chr(12), ' ') || ' ',
        '  +', ' ', 'g'
    )[2:-2]
{%- endmacro %}


{# A text with one character for each break: a space, a line feed, or a form feed between blocks. Indentation stays. #}
{% macro laid_out(text) -%}
    regexp_replace(
        regexp_replace(regexp_replace({{ text }}, '[ \t\r]*\n\s*\n', chr(12), 'g'), '[ \t\r]+\n', chr(10), 'g'),
        '(\S)(?:[ \t]{2,}|\t)', '\1 ', 'g'
    )
{%- endmacro %}


{# A word, for counting. Scripts without spaces have about two characters to one. #}
{% macro word_pattern() -%}
    [\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,2}|[^\s\pP\pS\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+
{%- endmacro %}


{# What the models know a text by: the first 128 bits of its SHA-256. DuckDB holds a UUID as one integer. #}
{% macro text_hash(text) -%}
    {{ neardup.from_sha256('sha256(' ~ text ~ ')') }}
{%- endmacro %}


{% macro from_sha256(digest) -%}
    try_cast(left({{ digest }}, 32) as uuid)
{%- endmacro %}


{# The first hexadecimal digits of a `text_hash`, for an id or for the state. #}
{% macro hash_digits(text_hash, count) -%}
    left(replace(cast({{ text_hash }} as varchar), '-', ''), {{ count }})
{%- endmacro %}


{# Whether a text is the one that `stored_keepers` has: by its first digits from the state, and whole in a check. #}
{% macro is_as_stored(text_hash, stored) -%}
    starts_with({{ neardup.hash_digits(text_hash, 32) }}, replace({{ stored }}, '-', ''))
{%- endmacro %}


{# What labels and overrides know a text by. It must equal `neardup_udfs.labels.text_key`. #}
{% macro text_key(text) -%}
    left(sha256({{ neardup.single_spaced(text) }}), 16)
{%- endmacro %}


{% macro pair_key(a_key, b_key) -%}
    least({{ a_key }}, {{ b_key }}) || greatest({{ a_key }}, {{ b_key }})
{%- endmacro %}


{# The rows of `chunk_places` with their text. Joined to every piece, a long document's text would be copied for each. #}
{% macro chunks_with_text() -%}
    select chunk_places.*, coalesce(chunk_places.piece, documents.text) as text
    from {{ ref('neardup', 'chunk_places') }} as chunk_places
    left join {{ ref('neardup', 'documents') }} as documents
        on if(chunk_places.piece is null, chunk_places.doc_id, null) = documents.doc_id
        and chunk_places.text_hash = documents.text_hash
{%- endmacro %}


{# The id under which a whole document meets the rules. #}
{% macro whole(doc_id) -%}
    {{ doc_id }} || '#whole'
{%- endmacro %}


{#
    A 64-bit key for some values. DuckDB's own `hash` gives one value to texts that differ in a few digits far too often,
    as numbered ids do, and `md5_number_lower` takes four times as long as this.
#}
{% macro key_of() -%}
    cast(md5_number(concat_ws(chr(31), {{ varargs | join(', ') }})) >> 64 as ubigint)
{%- endmacro %}


{# The one key of a pair of items, whichever comes first. An item is a chunk, a whole document or a labelled text. #}
{% macro pair_id(a_item, b_item) -%}
    {{ neardup.key_of('least(' ~ a_item ~ ', ' ~ b_item ~ ')', 'greatest(' ~ a_item ~ ', ' ~ b_item ~ ')') }}
{%- endmacro %}

{% macro document_pair_id(a_doc_id, b_doc_id) -%}
    {{ neardup.pair_id(neardup.whole(a_doc_id), neardup.whole(b_doc_id)) }}
{%- endmacro %}

{# Some of a user's words, for a reason. #}
{% macro quoted(words) -%}
    '"' || left({{ words }}, 60) || case when length({{ words }}) > 60 then '…"' else '"' end
{%- endmacro %}


{# Which rung finds two texts. #}
{% macro rung(is_identical, jaccard) -%}
    case
        when {{ is_identical }} then 'exact'
        when {{ jaccard }} >= settings.min_jaccard then 'lexical'
        else 'semantic'
    end
{%- endmacro %}


{# A line without its indentation and line end. #}
{% macro trimmed(line) -%}
    regexp_replace(regexp_replace({{ line }}, '^[ \t\r]+', ''), '[ \t\r]+$', '')
{%- endmacro %}


{# The rows of `texts` that have boilerplate: text_id, those lines as written, and the text without them. #}
{% macro find_boilerplate(texts) %}
    with text_lines as (
        select text_id, family, unnest(string_split(text, chr(10))) as raw_line
        from {{ texts }}
        where family in (select family from boilerplate_lines)
    ),

    found as (
        select text_lines.text_id, list(distinct text_lines.raw_line) as boilerplate
        from text_lines
        semi join boilerplate_lines
            on text_lines.family = boilerplate_lines.family
            and {{ neardup.trimmed('text_lines.raw_line') }} = boilerplate_lines.line
        group by text_lines.text_id
    )

    select
        text_id,
        list_sort(found.boilerplate) as boilerplate,
        array_to_string(
            list_filter(string_split(texts.text, chr(10)), lambda line: not list_contains(found.boilerplate, line)),
            chr(10)
        ) as residual_text
    from found
    inner join {{ texts }} as texts using (text_id)
{% endmacro %}


{# Some of a user's words, for a cause. Answers are stored under it, so a hash stands for what is cut off. #}
{% macro cited(words) -%}
    {%- set spaced = neardup.single_spaced(words) -%}
    '"' || left({{ spaced }}, 120) || if(
        strlen({{ words }}) > 120 and length({{ spaced }}) > 120, '…" #' || left(md5({{ spaced }}), 8), '"'
    )
{%- endmacro %}


{# The format of a document that is a file, by the suffix of its path. Empty for a row of a table. #}
{% macro file_format(doc_id) -%}
    regexp_extract(lower({{ doc_id }}), '\.(txt|mdx?|markdown|rst|adoc|asciidoc|x?html?|pdf|docx|pptx|odt|epub|eml)$', 1)
{%- endmacro %}
