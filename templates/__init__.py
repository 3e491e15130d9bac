"""Pages and reports, with their CSS and JavaScript."""
