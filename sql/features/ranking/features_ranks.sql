-- How the story stands against the rest of its list. A rank is the share of the list with a smaller value.
-- shown_15m: Its rank by exposure.shown_15m.
-- shown_trend: Its rank by exposure.shown_trend.
-- reads_3h: Its rank by popularity.reads_3h.
-- hours: Its rank by age.hours.
-- shown_ratio: exposure.shown_1h over the list's greatest.
-- reads_ratio: popularity.reads_12h over the list's greatest.
-- lift_gap: exposure.lift_1h less the list's mean.
-- log_jcp_gap: probability.log_jcp less the list's mean.
-- times_shown_gap: reader.times_shown less the list's mean.
-- size_ratio: The list's length over exposure.usual_size.
-- usual_size_gap: exposure.usual_size less the list's mean.
-- @cache
select
    e.example_id,
    (percent_rank() over (whole_list order by x.shown_15m))::float as shown_15m,
    (percent_rank() over (whole_list order by x.shown_trend nulls first))::float as shown_trend,
    (percent_rank() over (whole_list order by p.reads_3h))::float as reads_3h,
    (percent_rank() over (whole_list order by a.hours))::float as hours,
    x.shown_1h / nullif(max(x.shown_1h) over whole_list, 0) as shown_ratio,
    p.reads_12h / nullif(max(p.reads_12h) over whole_list, 0) as reads_ratio,
    round(x.lift_1h - avg(x.lift_1h) over whole_list, 5)::float as lift_gap,
    round(f.log_jcp - avg(f.log_jcp) over whole_list, 5)::float as log_jcp_gap,
    (r.times_shown - avg(r.times_shown) over whole_list)::float as times_shown_gap,
    (count(*) over whole_list / x.usual_size)::float as size_ratio,
    round(x.usual_size - avg(x.usual_size) over whole_list, 5)::float as usual_size_gap
from examples as e
inner join features_exposure as x on e.example_id = x.example_id
inner join features_popularity as p on e.example_id = p.example_id
left join features_probability as f on e.example_id = f.example_id
inner join features_reader as r on e.example_id = r.example_id
left join features_age as a on e.example_id = a.example_id
window whole_list as (partition by e.group_id)
