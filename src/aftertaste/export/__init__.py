"""Write what a workspace holds to files that other programs read."""
