"""Field families with twenty tools or more, and a user who keeps talking."""
