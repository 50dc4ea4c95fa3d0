"""The copy of the package that students get with an assignment."""

from dataclasses import asdict, replace

from kernelcourse.browser.packing import without_solutions
from kernelcourse.classroom.assignment import Assignment, is_private


def student_package(assignment: Assignment) -> bytes:
    exercises, public = assignment.exercises, assignment.plan.public_checks
    ids = {exercise.id for exercise in exercises}
    pools = {name: pool for name, pool in assignment.draw.pools.items() if name in ids}
    shipped = [(e, not is_private(e) or e.id in public) for e in exercises]
    return without_solutions(
        assignment.name, shipped, asdict(replace(assignment.draw, pools=pools))
    )
