"""What we need to know of a learning management system."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field

from kernelcourse.classroom.records.assignment import Assignment
from kernelcourse.classroom.records.students import Line, Student
from kernelcourse.classroom.records.tables import Table


@dataclass(frozen=True)
class Sender:
    """What a system's name for a downloaded file says."""

    system: "System"
    id: str
    name: str
    original: str
    """The student's own name for the file."""
    is_certain: bool
    """False if a student could have made up such a name. It is then tried as any other name is,
    unless `is_from` agrees."""
    prefix: str = ""
    """What the system wants at the start of the name of a file that is returned."""
    late: bool | None = None
    order: int | None = None
    """Greater for a later upload."""


@dataclass
class Sheet:
    """A system's gradebook, and where the marks go in it."""

    table: Table
    lines: list[Line]
    ids: int
    grades: int
    kept: Collection[int]
    """The other columns that an upload needs."""
    maximum: float | None
    above: list[list[str]] = field(default_factory=list)
    """The rows that an upload needs above the students."""
    has_own_ids: bool = True
    """False if the instructor has named a column of ids that may be logins."""
    remarks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class FeedbackPage:
    html: str
    markdown: str


class System(ABC):
    gradebook: str
    """The file to export from it, in words."""
    id_column: str
    excused: str | None = None
    """The mark of a student who is excused."""

    @abstractmethod
    def sender(self, path: str) -> Sender | None:
        """Read a downloaded file's path, or give None if it is not of this system's form."""

    @abstractmethod
    def is_from(self, sender: Sender, student: Student) -> bool:
        """Whether the file is the work of this student, who has the id in its name."""

    @abstractmethod
    def roster(self, table: Table, ids: int | None) -> list[Line] | None:
        """The students, or None if the table is not this system's gradebook.

        `ids` is the place of the column of ids, if one was found. `lines_of` reads the rows.
        """

    @abstractmethod
    def sheet(
        self, table: Table, assignment: Assignment, id_column: str | None, column: str | None
    ) -> Sheet:
        """Find the assignment in the gradebook. The instructor may have named two columns."""

    @abstractmethod
    def returned(self, sender: Sender, page: FeedbackPage) -> tuple[str, str | bytes] | None:
        """The name and content of the file of feedback, if the system can return one."""

    def submitted(self, table: Table, lines: list[Line]) -> dict[str, str]:
        """When each student last handed in, if the gradebook says."""
        return {}
