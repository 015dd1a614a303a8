"""The API for the operator's own back end: JSON over HTTP, on a port of its own."""
