-- Whether concentration and variety have moved.
select kind, measure, days, first_day, last_day, earlier, later, direction
from variety_changes
order by kind, measure
