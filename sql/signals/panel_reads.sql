-- One row is a known read by a reader on the panel: a fixed sample, which bounds the cost of comparing readers.
-- reader_number: Stands for the reader, and is quicker to join on.
-- @cache
select
    hash(r.user_id) as reader_number,
    r.article_id,
    r.known_at,
    r.read_number,
    r.previous_id,
    r.second_id,
    r.third_id
from stored_known_reads as r
where
    r.is_counted
    and r.known_at >= (select p.from_at from panel_size as p)
    and r.counts_until > (select greatest(s.test_from, s.bots_known_by) from settings as s)
    and hash(r.user_id) % 10000 < (select 10000 * p.share from panel_size as p)
