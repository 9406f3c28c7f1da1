"""How much one scene file may hold, and the time and memory that reading it may take."""

import faulthandler
import sys

FILE_BYTES = 2 * 10**9  # also for a side file, and for all that an archive unpacks to
TRIANGLES = 20_000_000  # with every instance counted
PLACEMENTS = 500_000
NESTING = 1000  # of nodes
ARCHIVE_FILES, ARCHIVE_NESTING = 20_000, 3
# A reader gets the first of each pair, and the second for every byte that it has been given.
SECONDS, MEMORY = (30.0, 10e-6), (3 * 10**9, 40)
TOO_SLOW = 1  # the exit status that faulthandler gives


def check(count: float, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"it has {count:,.0f} {what}, and the limit is {limit:,}")


class Allowance:
    """Ends the process when the time is up, which also stops native code that hangs."""

    def __init__(self) -> None:
        self.enforced, self.bytes = False, 0

    @property
    def seconds(self) -> float:
        return SECONDS[0] + SECONDS[1] * self.bytes

    def add(self, size: int) -> None:
        self.bytes += size
        if self.enforced:
            faulthandler.dump_traceback_later(self.seconds, exit=True)
            limit_memory(MEMORY[0] + MEMORY[1] * self.bytes)

    def begin(self) -> None:
        self.enforced, self.bytes = True, 0
        self.add(0)

    def end(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        limit_memory(None)


def limit_memory(size: int | None) -> None:
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        allowed = most if size is None else size if most < 0 else min(size, most)
        resource.setrlimit(resource.RLIMIT_DATA, (allowed, most))


allowance = Allowance()
