"""Runs bots: against each other with no server, or in a live room. Its interface is the command line."""
