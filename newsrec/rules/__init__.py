"""An editor's rules: which stories a list may hold, which it must, and how many of each kind."""
