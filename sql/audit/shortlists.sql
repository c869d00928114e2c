-- The shortlists of the lists that stay, as they were, with labels turned round where they are not known.
select e.* replace (case when l.is_changed then 1 - e.label else e.label end as label)
from real_examples as e
inner join audit_lists as l on e.group_id = l.group_id
