-- One row counts a story's readers on the panel, as that stood when it changed.
-- story: hash(article_id), which is quicker to join on.
-- readers: The `nth` of its latest reader in `panel_reads`.
-- @tasks click topn
select hash(article_id) as story, known_at, max(nth) as readers
from panel_reads
group by all
