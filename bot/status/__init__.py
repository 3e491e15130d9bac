"""How Copydesk is doing, for `copydesk status` and the desk's health check. Neither calls the API or loads a model."""
