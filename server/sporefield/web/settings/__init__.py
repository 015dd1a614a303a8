"""The settings of a node, as flags, as variables and as keywords in Python."""
