"""A folder for each thing on screen. A pane is handed the state that it uses, and never the window."""
