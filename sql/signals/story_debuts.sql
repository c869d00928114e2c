-- One row is a story that is known to have been shown or read.
-- minute: When that first became known, in minutes since 1970.
-- @cache
-- @tasks click topn
select article_id, min(minute) as minute
from crowd_counts
group by all
