"""The video in the player, as it is coded."""
