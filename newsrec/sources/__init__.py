"""From files to raw tables.

`files` finds and unpacks the inputs. `formats` reads each as a table. A module of `layouts` says what the table
holds, as a `Plan`. `parsing` types its rows, `shaping` gives them the raw tables' columns, and `writer` stores those
that `merging` does not find stored already. `settling` then decides what the rows mean, by the SQL in sql/load.
"""
