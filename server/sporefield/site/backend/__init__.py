"""What the operator's own back end gets: rooms on request, and each result by webhook."""
