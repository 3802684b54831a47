{%- set unspaced = '\\p{Han}\\p{Hiragana}\\p{Katakana}\\p{Thai}，。、！？' -%}
{%- set sentence_marks = '[\\s,.;:()"\'\'‘’“”«»]*' -%}
{#- On the line, it would run two figures together, or read as a subtraction or a product of variables. -#}
{%- set runs_together =
    '(\\d[\\s.,%]*|[a-z]\\))\\([-+−.]?\\d|\\d\\)\\s*\\d|(^|[^\\pL\\d])\\d+\\(\\pL|\\d\\s+\\d|\\p{Sc}\\(' -%}
{#- A clause that ends by giving a value, and the start of that value. -#}
{%- set links = 'is|was|to|reads|called|named|ist|lautet|est|es|è|é|—' -%}
{%- set gives_a_value = '[^.!?\\n。]*(\\s(' ~ links ~ ')\\s+|[:=：はが是为]\\s*)\\S*$' -%}
{%- set value_name = "regexp_extract(text_before, '" ~ gives_a_value ~ "')" -%}
{%- set opens_quote = '(\\s"|[“„«「『])[^"“”»」』\\n]{0,20}$' -%}
{%- set closes_quote = '^[^"„«「『\\n]{0,20}["“”»」』](\\W|$)' -%}
{%- set formula = '(^|[^\\pL\\d])[abcefijknp-rt-z](<sup>|\\^\\{)|(<sup>|\\^\\{)[^<}]*\\w[-+*]\\w' -%}

with keyed_pairs as (
    select * from {{ ref('neardup', 'keyed_pairs') }}
    where not is_stored
),

alignments as (
    select * from {{ ref('neardup', 'alignments') }}
    where diff_key in (select keyed_pairs.diff_key from keyed_pairs)
),

unnested as (
    select
        diff_key,
        generate_subscripts(alignment.differences, 1) as difference_number,
        unnest(alignment.differences, recursive := true)
    from alignments
),

-- A text may speak of how something is written: it gives a password, cites a word, or says "exactly". That is code.
mentioned as (
    select
        *,
        case
            when text_kind in ('code', 'diff') or surroundings is null or kind in ('code mark', 'line break') then false
            when
                regexp_matches(text_before, '{{ gives_a_value }}')
                and {{ neardup.listed_word('literal', value_name) }} is not null
                then true
            -- What stands at an end is no spelling, and a reader does not see a link's target.
            when kind in ('menu', 'link target') or (kind = 'words' and '' in (a_text, b_text)) then false
            when ends_with(text_before, '](') then false
            when
                coalesce(changed_places, 0) <= 1
                and regexp_matches(text_before, '{{ opens_quote }}')
                and regexp_matches(text_after, '{{ closes_quote }}')
                then true
            else {{ neardup.listed_word('verbatim', 'surroundings') }} is not null
        end as is_mentioned
    from unnested
),

-- What stands against it with no space between is part of one token with it.
touching as (
    select
        * exclude (is_mentioned) replace (if(is_mentioned, 'code', text_kind) as text_kind),
        regexp_extract(text_before, '[^\s{{ unspaced }}]*$') as head,
        regexp_extract(text_after, '^[^\s{{ unspaced }}]*') as tail,
        head || left(a_text, 200) || tail || ' ' || head || left(b_text, 200) || tail as tokens,
        head || '␣' || tail as seam,
        -- Raised and lowered text, with brackets for its marks.
        if(kind = 'flattened', regexp_replace(regexp_replace(
            right(text_before, 2) || if(length(a_text) > length(b_text), a_text, b_text) || left(text_after, 1),
            '<(sup|sub|inf)>|[\^_]\{', '(', 'g'
        ), '</(sup|sub|inf)>|\}', ')', 'g'), null) as bracketed
    from mentioned
),

protected as (
    select
        * exclude (head, tail, tokens, seam, bracketed),
        case
            when kind = 'bullet' and a_text || b_text = '-' and regexp_matches(text_after, '^ \p{Sc}?\d') then 'sign'
            -- In an assignment, as in day=`date`, the marks are part of the value.
            when kind in ('code mark', 'emphasis') and regexp_matches(seam, '\w=␣\w') then 'code'
            -- These stand around tokens or between them, and leave them as they are.
            when kind not in (
                'words', 'case', 'punctuation', 'symbol', 'spacing', 'typography', 'flattened', 'rewritten',
                'number spelling', 'date spelling', 'address spelling', 'link target'
            ) then null
            when kind in ('link target', 'address spelling') then if('' in (a_text, b_text), null, 'address')
            when text_kind in ('code', 'diff') then 'code'
            when kind = 'flattened' and regexp_matches(tokens, '{{ formula }}') then 'figure'
            when kind = 'flattened' then if(regexp_matches(bracketed, '{{ runs_together }}'), 'figure', null)
            when len(a_figures) + len(b_figures) > 0 or kind in ('number spelling', 'date spelling') then 'figure'
            when kind = 'symbol' then if(regexp_full_match(a_text || b_text, '[®™¶]'), null, 'sign')
            when regexp_matches(tokens, '://|\w@\w|\w\.[a-z]{2}|(^|\s)[.~]*/\w') then 'address'
            when kind = 'spacing'
                then
                    case
                        when regexp_matches(seam, '\pN[-−–.,:/'']*␣[-−–.,:/'']*\pN|\d␣[A-Za-z]\b|␣[.,]\d') then 'figure'
                        when regexp_matches(seam, '(^|\PL)[-−–+]␣\p{Sc}?\.?\pN|[<>]␣[-=]|␣[-−–+]\pN') then 'sign'
                        when regexp_matches(seam, '(^|\s)--?\w*␣|␣--?\w|\b[A-Z]{1,3}␣?[-+]␣?(\s|$)') then 'sign'
                        when regexp_matches(tokens, '\w_\w') then 'identifier'
                    end
            -- A mark of the sentence, such as a comma, is no part of a word, but beside a digit it may be of a figure.
            when kind != 'case' and kind != 'words' and regexp_full_match(a_text || b_text, '{{ sentence_marks }}')
                then
                    case
                        when regexp_matches(text_before, '\pN[\s[:punct:]°]{0,2}$') then 'figure'
                        when regexp_matches(text_after, '^[ [:punct:]−£€]{0,2}\pN') then 'figure'
                        when regexp_matches(tokens, '\w_\w') then 'identifier'
                    end
            when
                kind = 'case' and (
                    lower(a_text) in (a_text, b_text)
                    and list_contains({{ neardup.word_list('proper') }}, lower(a_text))
                    or upper(a_text) in (a_text, b_text)
                    and list_contains({{ neardup.word_list('acronym') }}, lower(a_text))
                )
                then 'identifier'
            when kind = 'case' and length(a_text) > 4 and not regexp_matches(tokens, '_') then null
            when regexp_matches(tokens, '\pN') or (kind != 'case' and regexp_matches(text_after, '^\s?\pN'))
                then 'figure'
            when kind != 'words' and regexp_matches(text_before, '\pN[\s%°(-]{0,2}$|[^\s]/$')
                then if(kind = 'case' and is_in_capitals and length(a_text) > 3, null, 'unit')
            when regexp_matches(tokens, '(^|\s)--?[A-Za-z]') then 'sign'
            when kind = 'punctuation' and regexp_matches(tokens, '\b([A-Z][A-Za-z]{0,3}|[a-z])[-–—](\PL|$)') then 'sign'
            when regexp_matches(tokens, '\w_\w') then 'identifier'
            when kind = 'case' and length(a_text) = 2 and list_contains({{ neardup.word_list('unit') }}, lower(a_text))
                then 'unit'
            -- In a short word, a capital may make a symbol: CO and Co, mW and MW.
            when
                kind = 'case'
                and not regexp_full_match(greatest(a_text, b_text), '\p{Ll}{2,}|\p{Lu}\p{Ll}{2,}|a')
                and not list_contains({{ neardup.word_list('short') }}, lower(a_text))
                then 'identifier'
        end as protected_token
    from touching
)

select * from protected
