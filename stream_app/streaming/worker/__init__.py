"""The filter itself: consume, score, route and commit."""
