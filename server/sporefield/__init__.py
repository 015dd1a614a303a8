"""A real-time multiplayer game server that saves every move before anyone hears of it."""
