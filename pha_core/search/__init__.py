"""Finding the homologs of a query in a database."""
