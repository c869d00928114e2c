-- One row is a class that the ratings paper keeps: one that is seen more than once.
-- n: How many ratings have the class.
-- @cache
select class, count(*) as n
from paper_typed_classes
group by all
having n > 1
