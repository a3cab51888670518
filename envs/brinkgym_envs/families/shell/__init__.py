"""Field families whose one tool is a shell."""
