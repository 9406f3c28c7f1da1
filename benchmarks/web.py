"""A warm query through the server beside its networks alone, and 20 clients for a minute."""

import http.client
import json
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
from harness import DATA, OURS, real_library, show

from sceneseek.detection.yolo import yolo
from sceneseek.encoding.encoder import picture_encoder, squared, text_encoder
from sceneseek.scenes.pictures import read_picture

CLIENTS, SECONDS, ROUNDS = 20, 60, 3
PHOTOS = sorted(DATA.glob("photos/*/*"))[::55]
TEXTS = [
    "a kitchen",
    "two beds",
    "a lamp on a desk",
    "a castle by a river",
    "a bathroom without a bathtub",
]
TEXTS += ["a cosy room with red walls", "an old wooden barn", "a sofa facing a tv"]


def ask(connection, query):
    if isinstance(query, Path):
        connection.request("POST", "/api/search", query.read_bytes())
    else:
        connection.request("GET", f"/api/search?{urlencode({'text': query})}")
    return connection.getresponse().read()


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def networks(query):
    if isinstance(query, str):
        return timed(text_encoder().embed, [query])
    pixels, encoder = read_picture(query), picture_encoder()
    return timed(encoder.embed, squared(pixels)) + timed(
        yolo(os.environ["SCENESEEK_DETECTOR"]).detect, pixels
    )


def measure(server, address):
    connection, rows = http.client.HTTPConnection(address), []
    alone = {query: ask(connection, query) for query in [*TEXTS, *PHOTOS]}
    assert all(json.loads(answer)["results"] for answer in alone.values())
    for name, queries in (("text", TEXTS), ("photo", PHOTOS)):
        networks(queries[0])
        connection = http.client.HTTPConnection(address)
        times = [[(timed(ask, connection, q), networks(q)) for q in queries] for _ in range(ROUNDS)]
        served, bare = np.median(times, axis=0).T
        rows.append(
            [name, served.mean(), bare.mean(), served.mean() / bare.mean(), max(served / bare)]
        )
    show(["query", "ms through the server", "ms of its networks", "ratio", "worst ratio"], rows)

    def client(seed):
        own, random, right = http.client.HTTPConnection(address), np.random.default_rng(seed), []
        while time.monotonic() < end:
            query = list(alone)[random.integers(len(alone))]
            right.append(ask(own, query) == alone[query])
        return right

    end, memory = time.monotonic() + SECONDS, []
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(client, range(CLIENTS))
        for _ in range(4):
            time.sleep(SECONDS / 4)
            memory.append(server.memory_info().rss >> 20)
        right = [one for answers in clients for one in answers]
    show(
        ["requests", "wrong or failed", "MB at each quarter"],
        [[len(right), right.count(False), str(memory)]],
    )


@contextmanager
def serving(library):
    """Gives the server's process and its address."""
    command = [*OURS, "serve", "--library", library, "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server, re.search(r"http://[^/]*", server.stderr.readline())[0]
        finally:
            server.terminate()


if __name__ == "__main__":
    with serving(real_library()) as (server, address):
        measure(server, address.removeprefix("http://"))
