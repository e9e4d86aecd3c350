"""A hands-on course on attacks and defenses in machine-learning privacy."""

from privlab._claims import claim, lesson_seed

__all__ = ["claim", "lesson_seed"]
