-- Concentration and variety on each of the latest 91 days, less those on which a log starts or ends.
select day, kind, concentration, reader_variety
from daily_variety
where log_change is null
qualify day > max(day) over () - 91
order by day, kind
