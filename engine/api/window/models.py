"""An imported segment model. These read files or unpack it, so they are for a lane, and save nothing."""

from shotseek.engine.formats.models import ModelImport, model_table, plan_import, removing_model

__all__ = ["ModelImport", "model_table", "plan_import", "removing_model"]
