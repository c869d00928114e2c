-- The last seven times of each send.
select
    send,
    sent_at::varchar as sent_on,
    sum(readers)::bigint as lists,
    sum(shown)::bigint as shown,
    sum(clicks)::bigint as clicks,
    sum(clicks) / sum(shown) as click_rate,
    sum(readers_who_clicked) / sum(readers) as share_clicked,
    bool_and(is_complete) as is_complete
from send_performance
group by send, sent_at
qualify row_number() over (partition by send order by sent_at desc) <= 7
order by send asc, sent_at desc
