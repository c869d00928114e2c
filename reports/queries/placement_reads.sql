-- First reads by placement, from the day of the first send: the sends, and the largest of the rest.
with totals as (
    select
        p.placement,
        (p.placement in (select lower(n.send) from send_names as n)) is true as is_send,
        sum(p.reads)::bigint as reads
    from placement_days as p
    where p.day >= (select min(s.sent_at)::date from send_performance as s)
    group by p.placement
)

select placement, is_send, reads, sum(reads * is_send::integer) over () / sum(reads) over () as share_of_sends
from totals
order by is_send desc, reads desc, placement asc
limit 15
