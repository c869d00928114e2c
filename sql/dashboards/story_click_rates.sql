-- One row is a story that was shown, with a click rate that allows for its slots, its age and how little it was shown.
-- Bots are left out. A story is shown little unless it is among the few that get half of the recent showings.
-- expected_clicks: Those of the average story, shown at the same age, in the same placements, slots and sizes of list.
-- smoothed_click_rate: Its likely click rate in an average showing. With few showings it stays near the site's.
-- lift: smoothed_click_rate over the site's click rate. `low` and `high` are its interval.
-- recent_shown: How many times it was shown in the last 24 hours of the lists.
-- deserves_more: Whether it is clearly above average even at its present age, and is still shown, but little.
with recent as (
    select max(shown_at) - interval 1 day as since from impressions
    where is_clicked is not null
),

cells as (
    select
        s.article_id,
        s.placement,
        case when s.position <= 10 then s.position else 1 + floor(3 * log2(s.position)) end as slot_band,
        round(3 * log2(s.list_size)) as size_band,
        floor(log2(1 + abs(epoch(s.shown_at - a.available_at)) / 3600)) as age_band,
        count(*) as shown,
        count(*) filter (s.is_clicked) as clicks,
        count(*) filter (coalesce(s.shown_at > recent.since, true)) as recent_shown
    from audience_showings as s
    inner join articles as a on s.article_id = a.article_id
    cross join recent
    group by s.article_id, s.placement, slot_band, size_band, age_band
),

rated as (
    select
        *,
        sum(clicks) over same_age / sum(shown) over same_age as usual_rate,
        sum(clicks) over any_age / sum(shown) over any_age as slot_rate
    from cells
    window
        same_age as (partition by placement, slot_band, size_band, age_band),
        any_age as (partition by placement, slot_band, size_band)
),

stories as (
    select
        article_id,
        sum(shown)::bigint as shown,
        sum(clicks)::bigint as clicks,
        sum(shown * usual_rate) as expected_clicks,
        sum(recent_shown)::bigint as recent_shown,
        sum(recent_shown * usual_rate) / nullif(sum(recent_shown * slot_rate), 0) as age_effect
    from rated
    group by article_id
),

-- Each story starts with `prior` average clicks. The less stories differ beyond chance, the more that is.
site as (
    select
        sum(clicks) / sum(shown) as click_rate,
        1 / greatest(
            sum((clicks - expected_clicks) ^ 2 - expected_clicks) / nullif(sum(expected_clicks ^ 2), 0), 0.001
        ) as prior
    from stories
),

smoothed as (
    select
        s.*,
        site.click_rate as site_rate,
        s.clicks + site.prior as shape,
        shape / (s.expected_clicks + site.prior) as lift,
        -- Wilson and Hilferty's approximation to the quantiles of a gamma distribution.
        lift * greatest(1 - 1 / (9 * shape) - 1.96 / (3 * sqrt(shape)), 0) ^ 3 as low,
        lift * (1 - 1 / (9 * shape) + 1.96 / (3 * sqrt(shape))) ^ 3 as high,
        sum(s.recent_shown) over (order by s.recent_shown) <= sum(s.recent_shown) over () / 2 as is_little_shown
    from stories as s
    cross join site
)

select
    s.article_id,
    a.title,
    a.section,
    s.shown,
    s.clicks,
    s.expected_clicks,
    s.lift * s.site_rate as smoothed_click_rate,
    s.lift,
    s.low,
    s.high,
    s.recent_shown,
    (s.low > 1 and s.low * s.age_effect > 1 and s.is_little_shown and a.withdrawn_at is null) is true as deserves_more
from smoothed as s
inner join articles as a on s.article_id = a.article_id
