"""Looks for a declared secret that leaks.

One match proves nothing, because a public number may equal a secret by luck, and a game may reveal what it
likes in the end. So `moments` plays the beginnings of many matches, and `rules` picks the moments at which a
secret should be safe. `copies` sets aside the private fields that are no secret. `clues` lists the places
that could be telling a secret at those moments, and `verdict` blames a place that does so every time.
"""
