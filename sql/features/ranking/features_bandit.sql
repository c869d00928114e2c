-- What LinUCB knows of the story so far: the sums for a ridge regression of its clicks on the context of each showing.
-- The context is x = (1, interest, chance). The sums grow as outcomes become known, so it learns as the replay goes.
-- interest: The share of the reader's known reads that were in the story's section.
-- chance: 1 over the list's length.
-- xx_00: Showings with a known outcome.
-- xx_01: Their sum of interest.
-- xx_02: Their sum of chance.
-- xx_11: Their sum of interest².
-- xx_12: Their sum of interest × chance.
-- xx_22: Their sum of chance².
-- xy_0: Known clicks.
-- xy_1: Their sum of interest.
-- xy_2: Their sum of chance.
-- @cache
-- @on_request
with stories as (
    select article_id, section from stored_story_basics
),

section_reads as (
    select
        r.user_id,
        stories.section,
        r.known_at,
        sum(count(*)) over (partition by r.user_id, stories.section order by r.known_at) as reads
    from stored_known_reads as r
    inner join stories on r.article_id = stories.article_id
    group by r.user_id, stories.section, r.known_at
),

all_reads as (
    select user_id, known_at, max(read_number) as reads from stored_known_reads
    group by all
),

batch as (
    select example_id, user_id, article_id, occurred_at, 1 / count(*) over (partition by group_id) as chance
    from examples
),

showings as (
    select kind, user_id, article_id, occurred_at, value as chance, known_at
    from facts
    where kind in ('settled', 'click') and not is_from_bot and article_id in (select batch.article_id from batch)
    union all by name
    select example_id, user_id, article_id, occurred_at, chance from batch
),

contexts as (
    select s.*, coalesce(r.reads, 0) / (coalesce(a.reads, 0) + 1) as interest
    from showings as s
    left join stories on s.article_id = stories.article_id
    asof left join section_reads as r
        on s.user_id = r.user_id and stories.section = r.section and s.occurred_at > r.known_at
    asof left join all_reads as a on s.user_id = a.user_id and s.occurred_at > a.known_at
),

outcomes as (
    select *, (kind = 'settled')::integer as shown, (kind = 'click')::integer as clicked from contexts
    where example_id is null
),

sums as (
    select
        article_id,
        known_at,
        sum(sum(shown)) over so_far as xx_00,
        sum(sum(shown * interest)) over so_far as xx_01,
        sum(sum(shown * chance)) over so_far as xx_02,
        sum(sum(shown * interest * interest)) over so_far as xx_11,
        sum(sum(shown * interest * chance)) over so_far as xx_12,
        sum(sum(shown * chance * chance)) over so_far as xx_22,
        sum(sum(clicked)) over so_far as xy_0,
        sum(sum(clicked * interest)) over so_far as xy_1,
        sum(sum(clicked * chance)) over so_far as xy_2
    from outcomes
    group by article_id, known_at
    window so_far as (partition by article_id order by known_at)
)

select e.example_id, e.interest::float as interest, e.chance::float as chance, coalesce(columns('^x[xy]_'), 0)::float
from contexts as e
asof left join sums on e.article_id = sums.article_id and e.occurred_at > sums.known_at  -- noqa: ST11
where e.example_id is not null
