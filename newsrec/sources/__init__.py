"""From files to raw tables.

`files` finds and unpacks the inputs. `formats` reads each as a table. A module of `layouts` says what the table
holds, as a `Plan`. `parsing` types its rows, `writer` stores them, and `settling` decides which rows are current.
"""
