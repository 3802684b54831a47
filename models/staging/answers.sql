with answer_log as (
    select * from {{ source('neardup', 'answer_log') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

typed as (
    select
        answer_log.* exclude (definition) replace (
            coalesce(answer_log.is_adjudication, false) as is_adjudication,
            if(answer_log.kind = 'override', coalesce(answer_log.level, 'chunk'), null) as level
        )
    from answer_log
    inner join settings on answer_log.definition = settings.definition_name
)

-- A person's latest word on a subject stands, unless it is a withdrawal. A clarification is anyone's to edit.
select * from typed
window
    slot as (
        partition by kind, pair_key, cause, if(kind = 'clarification', '', lower(labeller)), round, is_adjudication
    )
qualify sequence = max(sequence) over slot and verdict != 'withdrawn'
