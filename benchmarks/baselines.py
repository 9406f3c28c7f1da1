"""Every method of the scene paper beside DRF, through the command, with its time and memory.

Run it twice: the first run also renders the views and computes the features.
"""

from harness import CACHE, DATA, OURS, WORK, run, show

from sceneseek.retrieval.methods import METHODS

NAMES = list(METHODS)[: list(METHODS).index("bf-fgalif")]

if __name__ == "__main__":
    for kind in ("photos", "sketches"):
        methods = ",".join(name for name in NAMES if name != "bow1")  # which is bow
        sides = ["--queries", DATA / kind, "--targets", DATA / "scenes", "--cache", CACHE]
        done = run(*OURS, "benchmark", *sides, "--methods", methods, "--out", WORK / kind, "--json")
        print((WORK / kind / "table.txt").read_text("utf-8"))
        times = [[r["method"], r["train_seconds"], 1000 * r["query_seconds"]] for r in done.lines]
        show([kind, "s to train, all folds", "ms per query"], times)
        print(f"{done.seconds / 60:.1f} minutes, {done.megabytes:.0f} MB", flush=True)
