"""Fetching the pictures in posts, and having them read away from the rest of the bot's work."""
