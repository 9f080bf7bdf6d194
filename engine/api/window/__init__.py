"""For the window, and not promised.

It does what `Library` and `Search` do and goes by their rules, but in ticks and arrays, a step at a time, and on
snapshots that can be read without waiting for a disk.
"""
