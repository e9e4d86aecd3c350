"""A hands-on course on attacks and defenses in machine-learning privacy."""

from privlab._claims import claim, lesson_seed
from privlab._environment import check_environment

__all__ = ["check_environment", "claim", "lesson_seed"]
