"""The lessons' interactive pictures: one module for each lesson, one function for each picture."""
