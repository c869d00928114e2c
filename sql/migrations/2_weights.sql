-- Where the slot matters, examples and lists are weighted to take its effect out.
alter table predictions add column if not exists weight double default 1;
alter table group_metrics add column if not exists weight double default 1;
