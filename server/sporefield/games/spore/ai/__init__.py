"""The AI levels and the coach."""
