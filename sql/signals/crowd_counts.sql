-- One row counts one kind of fact about a story, learnt in one minute (five, for facts from impressions).
-- Story counters are built on this. Bots are left out. With no times, each fold of readers gets the other folds'
-- training facts, all at minute 0.
-- kind: read (a reader's first), strong, shown, click, or expected (the clicks that chance would have given).
-- minute: Minutes since 1970. The facts were known before this minute began.
-- amount: How many.
-- chance: For shown: the clicks that chance would give.
-- on_page: For shown: how many were on another story's page.
-- @cache
-- @parts article_id
-- @tasks click topn
with counted as (
    select 'read' as kind, user_id, article_id, known_at, 1 as step, 1::double as amount
    from known_reads
    where is_counted
    union all by name
    select
        case when kind = 'settled' then 'expected' else kind end as kind,
        user_id,
        article_id,
        known_at,
        case when kind = 'strong' then 1 else 5 end as step,
        case when kind = 'settled' then value else 1 end as amount,
        case when kind = 'shown' then value end as chance,
        case when kind = 'shown' then is_on_story_page::double end as on_page
    from facts
    where kind in ('strong', 'shown', 'click', 'settled') and not is_from_bot
),

-- Which examples' fold may count a fact, by the fold of the fact's reader.
audiences as (
    select own.range as reader_fold, other.range::integer as fold
    from range(6) as own
    inner join range(6) as other on (own.range = 0) = (own.range = other.range)
)

select
    c.kind,
    c.article_id,
    a.fold,
    case
        when s.is_temporal then (epoch_us(c.known_at) // 60000000 // c.step + 1) * c.step else 0
    end::integer as minute,
    sum(c.amount) as amount,
    sum(c.chance) as chance,
    sum(c.on_page) as on_page
from counted as c
cross join settings as s
inner join audiences as a on a.reader_fold = case when s.is_temporal then 0 else 1 + hash(c.user_id) % 5 end::bigint
group by all
