-- Each answered cause, with examples of the differences that the answer bears on.
with given as (
    select cause, bool_or(verdict = 'matters') as matters from answers where kind = 'cause' group by cause
),

named as (
    select a_chunk, b_chunk, excuse, exact_cause, a_text, a_start, b_text, b_start, unnest([exact_cause, general_cause]) as cause
    from judged_differences
    where (excuse is null or excuse = 'harmless_cause') and exists (from given)
),

shown as (
    select distinct on (cause, a_chunk, b_chunk) named.*, md5(a_chunk || b_chunk || exact_cause) as draw
    from named
    inner join given using (cause)
    where matters = (excuse is null)
    order by cause, a_chunk, b_chunk, draw, a_start
),

examples as (
    select
        cause,
        list({
            a_doc_id: a_side.doc_id, a_title: null, a_text: a_text,
            b_doc_id: b_side.doc_id, b_title: null, b_text: b_text,
            a_around: {
                before: a_side.text[greatest(a_start - 29, 1):a_start],
                after: substr(a_side.text, a_start + length(a_text) + 1, 30)
            },
            b_around: {
                before: b_side.text[greatest(b_start - 29, 1):b_start],
                after: substr(b_side.text, b_start + length(b_text) + 1, 30)
            }
        } order by draw) as examples
    from (from shown qualify row_number() over (partition by cause order by draw) <= 5)
    inner join passages as a_side on a_chunk = a_side.passage_id
    inner join passages as b_side on b_chunk = b_side.passage_id
    group by cause
)

select cause, examples
from given
left join examples using (cause)
