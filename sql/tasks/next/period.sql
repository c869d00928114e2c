-- One row: the time that first reads cover. The cut is that of `topn`, so that the two tests cover the same days.
select n, first_at, last_at, test_from from task_topn_period
