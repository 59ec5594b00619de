"""Learners, scaling, measures of agreement, and export to ONNX."""
