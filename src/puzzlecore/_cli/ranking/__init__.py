"""The commands of the group `ranking`."""
