-- One row: for how long a read can be credited to a send. Override this view to change that.
-- hours: Counted from the time that the list was for.
select 24 as hours
