"""The analyst's tools: queries, their own features, view versions, class aliases and copies for BI tools."""
