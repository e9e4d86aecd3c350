"""On Binder the course's notebooks are the learner's copies, so its build rewrites them."""

from privlab._commands.tailoring import course_files, delivered_files
from privlab._utils.course import course_folder
from privlab._utils.routes import course_of


def deliver_in_place() -> None:
    course = course_folder()
    files = delivered_files(course, course_of(course))
    for name in course_files(course):
        if name in files:
            (course / name).write_bytes(files[name])
        else:
            (course / name).unlink()


if __name__ == "__main__":
    deliver_in_place()
