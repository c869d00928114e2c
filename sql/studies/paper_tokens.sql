-- One row is a row of `paper_class_lists` that the ratings paper keeps: its class is seen more than once.
-- n: How many ratings have this value and this list of classes.
-- @cache
select class_list_id, rating, class, n
from paper_class_lists
qualify sum(n) over (partition by class) > 1
