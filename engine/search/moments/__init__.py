"""Searching inside shots: the HMM's alignment proposes spans, and a score-kernel SVM judges them."""
