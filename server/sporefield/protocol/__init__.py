"""Typed requests and messages, the codec and its limits. Pure."""
