-- Each send in all, by model and arm.
select
    send,
    model,
    experiment,
    arm,
    is_tagged,
    count(*) as times,
    sum(readers)::bigint as lists,
    sum(shown)::bigint as shown,
    sum(clicks)::bigint as clicks,
    sum(clicks) / sum(shown) as click_rate,
    sum(readers_who_clicked) / sum(readers) as share_clicked,
    bool_and(is_complete) as is_complete
from send_performance
group by all
order by send, min(sent_at), arm, model
