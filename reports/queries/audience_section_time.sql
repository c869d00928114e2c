-- The mean time on a story in the twelve most read sections.
with chosen as (
    select left(section, 80) as section, readers, mean_seconds, low, high from section_engagement
    where section is not null and low is not null
    order by timed_reads desc, section asc
    limit 12
)

select * from chosen
order by mean_seconds desc
