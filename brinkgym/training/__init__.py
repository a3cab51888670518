"""Training: gates, calibration maps and the costs that they answer to."""
