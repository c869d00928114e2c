-- The incoming rows in which a log says of a story what it has said before.
select row_id from load_incoming
where not is_listed
qualify row_number() over (partition by name, logged_page, given, said::varchar order by updated_at, row_id) > 1
