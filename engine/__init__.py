"""Everything but the window. The public names are in shotseek.engine.api."""
