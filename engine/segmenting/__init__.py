"""Labelling whole takes from the ranges that a person has labelled."""
