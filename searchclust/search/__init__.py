"""From a query to ranked hits, and what is shown of each."""
