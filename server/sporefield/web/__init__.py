"""One port: the sockets, the page and the health checks."""
