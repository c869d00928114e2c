-- One row: which reads are compared with each other. It is all of them on a small site.
-- from_at: The start of the last two weeks before the cut, or of as many more days as hold 500,000 reads.
-- share: Of readers: at most 1, and small enough that about 500,000 reads lie between then and the cut.
-- @fitted
with days as (
    select
        c.counted_at - interval 1 day as from_at,
        sum(sum(c.total)) over (order by c.counted_at desc) as reads_since,
        reads_since - sum(c.total) < 500000 or from_at >= min(s.test_from) - interval 14 day as is_wanted
    from stored_story_day_counts as c
    inner join settings as s on c.counted_at <= s.test_from and c.counts_until > s.test_from
    where c.kind = 'read' and c.fold = 0
    group by c.counted_at
)

select
    case when not bool_and(is_wanted) then min(from_at) filter (is_wanted) else timestamp '0001-01-01' end as from_at,
    least(500000 / max(reads_since) filter (is_wanted), 1) as share
from days
