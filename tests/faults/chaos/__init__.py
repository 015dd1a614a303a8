"""Bots play across several nodes while processes and links fail; a checker then reads the stored logs."""
