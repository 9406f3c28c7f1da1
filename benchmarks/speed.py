"""Time and memory of whole processes, ours beside the peer's. Run it on an idle machine."""

import random

from harness import DATA, OURS, PEER, SCENES, WORK, best, run, show

SAMPLE = 40


def main():
    scenes = random.Random(1).sample(SCENES, SAMPLE)
    photos = random.Random(1).sample(sorted(DATA.glob("photos/*/*.jpg")), 100)
    ours, theirs = ["--library", WORK / "library"], ["--library", WORK / "peer.npz"]
    run(*OURS, "index", *scenes[:2], "--library", WORK / "warm")  # fill both model caches
    run(*PEER, "index", scenes[0], *theirs)
    index = [*OURS, "index", *scenes, *ours, "--ignore-names"]
    pairs = {f"index {SAMPLE} scenes": (run(*index), run(*PEER, "index", *scenes, *theirs))}
    pairs["index again, unchanged"] = best(*index), None
    peer_search = best(*PEER, "search", photos[0], *theirs)
    pairs["search one photo"] = best(*OURS, "search", photos[0], *ours), peer_search
    pairs["search a sentence (peer: a photo)"] = (
        best(*OURS, "search", "--text", "a bedroom", *ours),
        peer_search,
    )
    pairs["search 100 photos"] = (
        run(*OURS, "search", *photos, *ours),
        run(*PEER, "search", *photos, *theirs),
    )
    pairs["--help"] = best(*OURS, "--help"), None
    rows = [
        [name, f"{us.seconds:.2f}", f"{us.megabytes:.0f}", f"{us.busy:.0%}"]
        + (
            [f"{peer.seconds:.2f}", f"{peer.megabytes:.0f}", f"{peer.seconds / us.seconds:.1f}x"]
            if peer
            else [""] * 3
        )
        for name, (us, peer) in pairs.items()
    ]
    show(["job", "seconds", "MB", "cores busy", "peer seconds", "peer MB", "speed-up"], rows)


if __name__ == "__main__":
    main()
