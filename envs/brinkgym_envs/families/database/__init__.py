"""Field families whose one tool runs SQL."""
