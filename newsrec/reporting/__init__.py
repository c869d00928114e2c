"""The HTML report: stored results, queried by reports/queries and laid out by the templates in reports/."""
