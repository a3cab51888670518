"""Several runs that advance together: sweeps over axes, and rosters of agents."""
