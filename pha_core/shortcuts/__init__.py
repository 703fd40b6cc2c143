"""One call for each usual job, as a notebook wants it. The work itself is done beneath."""
