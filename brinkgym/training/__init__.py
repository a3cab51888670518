"""Trains gates and calibration maps, to fit the user's costs or a cap on mistakes."""
