"""Indexing on two Ray nodes with a worker killed midway, beside a single process."""

import json
import random
import time
from pathlib import Path

from harness import OURS, SCENES, WORK, run, show
from loopback import contents, index_with_a_kill

from sceneseek.indexing.library import FILE, Origin, opened

SAMPLE, WRITES = 40, 2000


def writer_seconds(library):
    """For one record: the part of the work that no cluster shares."""
    with opened(library, write=True) as store:
        records = [store.record(path) for path in store.origins()]
        start = time.perf_counter()
        for number in range(WRITES):
            store.put(Path(f"/{number}.glb"), records[number % len(records)], Origin())
    return (time.perf_counter() - start) / WRITES


def main():
    index = [*OURS, "index", *random.Random(3).sample(SCENES, SAMPLE), "--ignore-names"]
    (alone,) = run(*index, "--library", WORK / "alone", "--json").lines
    output, status = index_with_a_kill(index, WORK / "shared", SAMPLE // 2)
    same = status == 0 and contents(WORK / "shared") == contents(WORK / "alone")
    reports = {"one process": alone, "two Ray nodes, one worker killed": json.loads(output)}
    rows = [[name, one["indexed"], f"{one['seconds']:.1f}"] for name, one in reports.items()]
    show(["runner", "scenes", "seconds"], rows)
    print(f"\nThe libraries' rows are {'equal, byte for byte' if same else 'NOT equal'}.")
    size = (WORK / "alone" / FILE).stat().st_size / SAMPLE / 1000
    writing = 1000 * writer_seconds(WORK / "alone")
    print(f"A record takes {size:.1f} kB, and {writing:.1f} ms to write.")


if __name__ == "__main__":
    main()
