-- The checks on the loaded data. Those with n = 0 found nothing.
select subject, finding, n, total, share, effect
from data_quality
order by position
