"""For a game's author: `sporefield new` and `sporefield dev`."""
