"""Render, index and search sample footage."""


def configure(parser):
    pass
