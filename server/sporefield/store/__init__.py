"""Everything that touches Redis: keys, the commit script, feeds, due work and the private server."""
