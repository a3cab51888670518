"""Code and delivery: branches, checks, fixtures, releases and infrastructure plans."""
