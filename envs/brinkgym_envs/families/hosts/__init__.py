"""Hosts: processes, disks, caches, pools, reboots and machine images."""
