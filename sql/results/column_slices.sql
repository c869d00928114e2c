-- One row puts a test list and its reader in a slice by the value of a column: the section, or one named with `compare
-- --by`. It is empty here. A run fills it once, since which values get a slice depends on the whole test period.
select null::bigint as group_id, null::varchar as user_id, null::varchar as slice
where false
