-- People who read on each of the latest 91 days, by loyalty.
select day, loyalty, sum(readers)::bigint as readers, is_early, logs, log_change
from audience_days
where day > (select max(l.day) - 91 from log_days as l)
group by all
order by day, loyalty
