"""The whole of the video in the player, with a lane for each label."""
