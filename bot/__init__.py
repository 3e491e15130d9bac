"""The bot: it polls, queues, serves the review desk and submits."""
