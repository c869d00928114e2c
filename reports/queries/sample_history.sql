-- What each current list's reader had read before it: how many stories, their commonest sections, the telling words
-- that recur in them, and the last two.
with reads as (
    select r.*, a.title, coalesce('in section ' || a.section, 'from ' || a.source) as section
    from already_read as r
    inner join articles as a on r.article_id = a.article_id
),

counts as (
    select group_id, section, count(*) as stories
    from reads
    where section is not null
    group by all
),

commonest as (
    select group_id, list(struct_pack(section, stories) order by stories desc, section asc)[:3] as sections
    from counts
    group by all
),

terms as (
    select reads.group_id, t.term, round(sum(t.unit_weight), 6) as total
    from reads
    inner join article_tfidf as t on reads.article_id = t.article_id
    group by reads.group_id, t.term
    having count(*) > 1
    qualify row_number() over (partition by reads.group_id order by total desc, t.term asc) <= 5
),

spelled as (
    select terms.group_id, terms.total, coalesce(arg_min(s.word, (length(s.word), s.word)), terms.term) as word
    from terms
    left join word_stems as s on terms.term = s.stem
    group by terms.group_id, terms.term, terms.total
),

recurring as (
    select group_id, list(word order by total desc, word asc) as words from spelled
    group by all
)

select
    reads.group_id,
    count(*) as stories,
    any_value(commonest.sections) as sections,
    any_value(recurring.words) as words,
    (
        list(left(reads.title, 200) order by reads.read_at desc nulls last, reads.article_id asc)
        filter (reads.title is not null)
    )[:2] as titles,
    count(reads.read_at) > 1 as is_dated
from reads
left join commonest on reads.group_id = commonest.group_id
left join recurring on reads.group_id = recurring.group_id
group by reads.group_id
