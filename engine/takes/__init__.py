"""Any stretch of a take, step by step, in every stream. Moments and segments are both found from this."""
