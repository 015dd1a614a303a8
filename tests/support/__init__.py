"""Real processes and sockets for tests: Redis servers, nodes, faulty links and a browser."""
