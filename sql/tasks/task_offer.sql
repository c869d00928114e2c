-- One row: the arguments of the candidates stage, for tasks that choose from a catalogue. `recommend` gives others.
-- excluded: Stories that no list may hold.
-- fewest: The least length of a shortlist.
-- per_section: How many stories of one section a finished list may hold; null for any number.
select []::varchar[] as excluded, 0 as fewest, null::integer as per_section
