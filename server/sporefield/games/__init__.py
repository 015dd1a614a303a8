"""The games that ship with the server. Each is found through its entry point."""
