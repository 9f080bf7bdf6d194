"""For the fronts, and not promised: the means to start without loading the engine."""

from shotseek.engine.deferring import deferred_imports, import_deferred

__all__ = ["deferred_imports", "import_deferred"]
