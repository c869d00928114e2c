-- `recommend` says here which bots it knows of, so that the stored counters serve it as they are.
alter table settings add column if not exists bots_known_by timestamp;
