"""Hold the bundled photos."""
