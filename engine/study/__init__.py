"""Results for a paper: time budgets, agreement with held-out coding, and the ethogram figure."""
