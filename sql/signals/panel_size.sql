-- One row: the share of readers whose reads are compared with each other. It is all of them on a small site.
-- share: At most 1, and small enough that the training period has about 500,000 such reads.
-- @fitted
select least(500000 / greatest(count(*), 1), 1) as share
from stored_known_reads as r
inner join settings as s on r.known_at < s.test_from and r.counts_until > s.test_from
