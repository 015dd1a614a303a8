"""The write path, fan-out, the scheduler, the AI pool, and the answer to every request."""
