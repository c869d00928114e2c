-- One row is a story that one reader must not be offered: an editor excluded it for them, or a send has given it to
-- them before. It is empty here. A run that has such rules fills it.
select null::varchar as user_id, null::varchar as article_id
where false
