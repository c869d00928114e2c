-- One row is an example, with what the rating task's baselines use.
-- reader_mean: The shrunken mean of the reader's ratings known before.
select t.example_id, t.reader_mean, r.novelty
from rating_timeline as t
inner join ratings as r on t.example_id = r.rating_id
