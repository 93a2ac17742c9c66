"""From a note that has been read to a plan: the work, the event, and what the manual says of the two."""
