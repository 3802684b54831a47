{#
    Joins the neighbouring chunks of one document in a result list into one passage, with their overlap written once.

    `results` is a relation or a CTE with a `chunk_id`, a query and a score. The select has a row for each passage:
    the query, place, doc_id, chunk_ids, the best score and text.
#}
{% macro join_neighbouring_chunks(results, query_column='query', score_column='score') %}
    with listed as (
        select {{ query_column }} as query, chunk_id, max({{ score_column }}) as score
        from {{ results }}
        group by all
    ),

    all_chunks as not materialized (
        select * from {{ ref('neardup', 'chunks') }}
    ),

    -- Dropped chunks count too: two chunks with one between them are not neighbours.
    positions as (
        select *, row_number() over (partition by doc_id order by ordinal, first_character) as position
        from all_chunks
        where doc_id in (select doc_id from all_chunks semi join listed using (chunk_id))
    ),

    with_previous as (
        select
            listed.*,
            positions.doc_id,
            positions.position,
            positions.text,
            positions.position - row_number() over in_order as stretch,
            if(lag(positions.position) over in_order = positions.position - 1, lag(positions.text) over in_order, null)
                as previous_text,
            lag(positions.first_character + length(positions.text)) over in_order - positions.first_character
                as shared_span
        from listed
        inner join positions using (chunk_id)
        window in_order as (partition by listed.query, positions.doc_id order by positions.position)
    ),

    -- Chunks that the user brought have no offsets into a common text, so their overlap is found by its characters.
    overlapping as (
        select
            *,
            case
                when previous_text is null then null
                when shared_span > 0 then shared_span
                else list_max([
                    size for size in range(20, least(length(text), length(previous_text)) + 1)
                    if ends_with(previous_text, left(text, size))
                ])
            end as overlap
        from with_previous
    ),

    joined as (
        select
            query,
            doc_id,
            list(chunk_id order by position) as chunk_ids,
            max(score) as score,
            string_agg(
                case
                    when previous_text is null then text
                    when overlap is null then chr(10) || chr(10) || text
                    else substr(text, overlap + 1)
                end,
                '' order by position
            ) as text
        from overlapping
        group by query, doc_id, stretch
    )

    select
        query as {{ query_column }},
        row_number() over (partition by query order by score desc, chunk_ids) as place,
        doc_id,
        chunk_ids,
        score as {{ score_column }},
        text
    from joined
{% endmacro %}
