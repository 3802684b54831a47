with whole_texts as (
    select * from {{ ref('neardup', 'whole_texts') }}
),

whole_index as (
    select * from {{ ref('neardup', 'whole_index') }}
),

mirror_pairs as (
    select * from {{ ref('neardup', 'mirror_pairs') }}
),

labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

text_keys as (
    select
        text_hash,
        {{ neardup.text_key('text') }} as text_key
    from whole_texts
    where exists (
        select 1 from labelled_pairs
        where labelled_pairs.is_whole
    )
),

-- Near-identical and labelled pairs are judged, however many nearer texts they have.
known_pairs as (
    select
        mirror_pairs.a_hash,
        mirror_pairs.b_hash
    from mirror_pairs
    inner join settings on mirror_pairs.jaccard >= settings.min_jaccard
    union
    select
        a_side.text_hash as a_hash,
        b_side.text_hash as b_hash
    from labelled_pairs
    inner join text_keys as a_side on left(labelled_pairs.pair_key, 16) = a_side.text_key
    inner join text_keys as b_side on right(labelled_pairs.pair_key, 16) = b_side.text_key
    where labelled_pairs.is_whole and a_side.text_hash != b_side.text_hash
),

partners as (
    select
        a_hash as text_hash,
        list(b_hash order by b_hash) as paired_with
    from known_pairs
    group by a_hash
),

wanted as (
    select
        whole_texts.*,
        partners.paired_with,
        whole_index.fingerprint,
        settings.config,
        hash(
            whole_texts.text_hash || whole_index.fingerprint, whole_texts.source, partners.paired_with, settings.version
        ) as reuse_key
    from whole_texts
    left join partners on whole_texts.text_hash = partners.text_hash
    cross join whole_index
    cross join settings
),

{{ neardup.cached(['text_hash', 'source', 'paired_with'], 'neighbours', 'neardup_whole_neighbours(
    struct_pack(text_hash, text, title, source, scope_key, vector, paired_with), fingerprint, config
)') }}
