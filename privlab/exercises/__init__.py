"""The checks and hints behind the lessons' exercises: one module for each lesson."""
