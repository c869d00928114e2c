-- One row counts a story's readers on the panel, as that stood when it changed.
-- readers: The `nth` of its latest reader in `panel_reads`.
select article_id, known_at, max(nth) as readers
from panel_reads
group by all
