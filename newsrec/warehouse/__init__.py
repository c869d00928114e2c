"""The DuckDB file: its tables, its versioned views, a run's private scope, and stored runs."""
