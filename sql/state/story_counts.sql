-- One row counts one kind of fact about a story, learnt in one minute (five, for facts from impressions).
-- All counters are built on this. What a bot does once it is known to be one is left out.
-- With no times, each fold of readers gets the other folds' training facts, at a time that stands for the fold. It
-- gets a row even if the amount is 0, so that looking back from its time never reaches another fold's row.
-- kind: read (a reader's first), strong, shown, click, or expected (the clicks that chance would have given).
-- counted_at: The end of the minute, or of the five. The facts were known before it.
-- amount: How many.
-- chance: For shown: the clicks that chance would give.
-- on_page: For shown: how many were on another story's page. For read: how many were moves from another story.
-- @stored by time
-- @parts article_id
with counted as (
    select
        'read' as kind,
        user_id,
        article_id,
        known_at,
        counts_until,
        60000000 as step_us,
        1::double as amount,
        (move_from_id is not null)::double as on_page
    from stored_known_reads
    where is_counted
    union all by name
    select
        case when kind = 'settled' then 'expected' else kind end as kind,
        user_id,
        article_id,
        known_at,
        coalesce(flagged_at, timestamp '9999-01-01') as counts_until,
        case when kind = 'strong' then 60000000 else 300000000 end as step_us,
        case when kind = 'settled' then value else 1 end as amount,
        case when kind = 'shown' then value end as chance,
        case when kind = 'shown' then is_on_story_page::double end as on_page
    from facts
    where kind in ('strong', 'shown', 'click', 'settled') and not (is_from_bot and coalesce(flagged_at <= due_at, true))
),

-- Which folds hear of a fact, by the fold of the fact's reader. With times, all are in fold 0.
audiences as (
    select own.range as reader_fold, other.range::integer as fold, own.range != other.range or fold = 0 as hears
    from range(6) as own
    inner join range(6) as other on own.range > 0 or other.range = 0
)

select
    c.kind,
    c.article_id,
    a.fold,
    case
        when s.is_temporal then make_timestamp((epoch_us(c.known_at) // c.step_us + 1) * c.step_us)
        else timestamp '1970-01-01' + to_days(a.fold)
    end as counted_at,
    c.counts_until,
    sum(c.amount * a.hears::integer) as amount,
    sum(c.chance * a.hears::integer) as chance,
    sum(c.on_page * a.hears::integer) as on_page
from counted as c
cross join settings as s
inner join audiences as a
    on a.reader_fold = case when s.is_temporal then 0 else 1 + ('0x' || left(md5(c.user_id), 4))::bigint % 5 end
group by all
