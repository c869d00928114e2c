-- One row: the time scales T of the story counters, in minutes. A fact weighs exp(-age / T).
-- Nothing else states these: one more here is one more column of `story_day_counts` and `story_counters`.
-- @stored
select
    15 as decayed_15m,
    60 as decayed_1h,
    180 as decayed_3h,
    360 as decayed_6h,
    720 as decayed_12h,
    4320 as decayed_3d
