-- One row: the arguments of the candidates stage, for tasks that choose from a catalogue. An editor's rules give
-- others.
-- excluded: Stories that are in no queue.
-- pinned: Stories that every list is offered besides, once they are out.
-- max_age: How long a story stays in the queue; null for ever.
-- skip: How many of a list's first candidates to pass over, as they were offered already.
-- stories: How many to take after those; null for the length of the shortlist.
-- by_section: Whether each section has a queue of its own, and offers that many.
select
    []::varchar[] as excluded,
    []::varchar[] as pinned,
    null::interval as max_age,
    0 as skip,
    null::integer as stories,
    false as by_section
