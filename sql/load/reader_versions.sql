-- Which row of each reader is the newest, and whether the last list to say so calls them a crawler.
with decided as (
    select
        row_id,
        lead(row_id) over reader is null as is_current,
        coalesce(
            last_value(case when 'is_crawler' in given then is_crawler end ignore nulls) over reader, false
        ) as is_crawler
    from raw_readers
    window reader as (partition by user_id order by source_id, row_id)
)

select * from decided
