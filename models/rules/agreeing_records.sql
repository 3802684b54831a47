{{ config(materialized='ephemeral') }}

with field_overlaps as (
    select * from {{ ref('neardup', 'field_overlaps') }}
    where are_records
),

fields as materialized (
    select distinct field from field_overlaps
),

loose_fields as (
    select field from fields
    where {{ neardup.listed_word('loose field', 'field') }} is not null
),

judged as (
    select
        *,
        case
            when not is_in_both then 'missing'
            when agrees then 'agrees'
            -- The first field names the thing, and in most others a remark makes another: "M (Tall)", "refurbished".
            when place = 1 or field not in (select loose_fields.field from loose_fields) then 'conflicts'
            when relation = 'qualified' or (contained = 1 and words >= 3 and own_figures = 0) then 'fits'
            -- A database may add a date or a notice to an abstract.
            when contained = 1 and words >= 40 then 'fits'
            else 'conflicts'
        end as standing
    from field_overlaps
),

counted as materialized (
    select
        a_doc_id,
        b_doc_id,
        list(field order by place) filter (standing = 'agrees') as agreeing,
        count(*) filter (standing = 'agrees') as agree_count,
        -- A title such as "Editorial" identifies nothing.
        count(*) filter (standing = 'agrees' and identifies and holders <= 8) as identify_count,
        coalesce(sum(words) filter (standing = 'agrees'), 0) as agreed_words,
        count(*) as field_count,
        count(*) filter (relation = 'equal') = count(*) as are_all_equal,
        bool_or(standing = 'conflicts' or (standing = 'missing' and place = 1)) as conflict
    from judged
    group by a_doc_id, b_doc_id
),

agreed as materialized (
    select * from counted
    where
        are_all_equal
        or (not conflict and agree_count > greatest(2, field_count / 2) and agreed_words >= 8 and identify_count >= 2)
),

ends as (
    select
        unnest([a_doc_id, b_doc_id]) as doc_id,
        unnest([b_doc_id, a_doc_id]) as other_id
    from agreed
),

-- A record with no size agrees with the small and the large, and may be either.
undecided as (
    select a_end.doc_id
    from counted
    inner join ends as a_end on counted.a_doc_id = a_end.other_id
    inner join ends as b_end on counted.b_doc_id = b_end.other_id and a_end.doc_id = b_end.doc_id
    where counted.conflict
)

select
    a_doc_id,
    b_doc_id,
    list_contains([lower(field) for field in agreeing], 'title') as titles_agree,
    'they agree in ' || array_to_string(agreeing, ', ') || ', and conflict in no field' as reason
from agreed
where
    are_all_equal
    or (
        a_doc_id not in (select undecided.doc_id from undecided)
        and b_doc_id not in (select undecided.doc_id from undecided)
    )
