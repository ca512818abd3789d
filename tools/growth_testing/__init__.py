"""The shapes of input that tools/growth measures."""
