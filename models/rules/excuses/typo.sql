with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

word_counts as (
    select * from {{ ref('neardup', 'word_counts') }}
),

slips as (
    select
        {% for side in ['a', 'b'] -%}
            string_split({{ side }}_text, '') as {{ side }}_letters,
            list_filter(range(1, len({{ side }}_letters) + 1), lambda at_place: (
                {{ side }}_text[at_place] != {{ side }}_text[at_place + 1]
            )) as {{ side }}_places,
            list_select({{ side }}_letters, {{ side }}_places) as {{ side }}_undoubled,
        {% endfor %}
        *
    from differences
    where
        unknown_spelling is not null
        and context not in ('code', 'link')
        -- A word of an English sentence, and not a part of an address or a name.
        and regexp_matches(text_before, '(^|[\s("“])$')
        and regexp_matches(text_after, '^[.,;:!?)"”]*(\s|$)')
)

select
    slips.a_chunk,
    slips.b_chunk,
    slips.difference_number
from slips
left join word_counts on slips.unknown_spelling = word_counts.word
where
    coalesce(word_counts.document_count, 0) <= 2
    and (
        (
            regexp_full_match(slips.a_text || ',' || slips.b_text, '[a-z]{5,},[a-z]{5,}')
            and {{ neardup.is_in_english() }}
            and slips.a_text[1] = slips.b_text[1]
            and slips.a_text[-1] = slips.b_text[-1]
            and (list_sort(slips.a_letters) = list_sort(slips.b_letters) or slips.a_undoubled = slips.b_undoubled)
        )
        -- Joined to a prefix, a word may become a rare one with another meaning.
        or (
            regexp_replace(slips.a_text, '[-\s]', '', 'g') = regexp_replace(slips.b_text, '[-\s]', '', 'g')
            and length(slips.unknown_spelling) >= 7
            and not regexp_matches(slips.a_text || ',' || slips.b_text, '(?i)(^|,)(a|co|de|in|re|un|non|pre)[-\s]')
        )
    )
