"""F1 of named boxes: in rooms and homes, in the same rooms re-saved, in photos, and YOLO alone."""

import csv
import os

import numpy as np
import trimesh
from furniture import HOMES, ROOMS, TABLE, TUNED_ON
from harness import DATA, OURS, WORK, run, score, show

from sceneseek.detection.detections import box_overlap
from sceneseek.detection.lifting import lifted
from sceneseek.detection.yolo import yolo
from sceneseek.encoding.prototypes import Prototypes
from sceneseek.indexing.describing import Describer
from sceneseek.indexing.record import Settings
from sceneseek.ontology.vocabulary import Vocabulary
from sceneseek.scenes.loading import load_scene
from sceneseek.scenes.pictures import read_picture, upright_size

DETECTOR = os.environ["SCENESEEK_DETECTOR"]
Z_UP = np.array([[100, 0, 0, 0], [0, 0, -100, 0], [0, 100, 0, 0], [0, 0, 0, 1]])
VOCABULARY = Vocabulary()


def inspected(files):
    return run(*OURS, "inspect", *files, "--ignore-names", "--json").lines


def resaved(name, change):
    (WORK / name).mkdir(parents=True, exist_ok=True)
    for room in ROOMS:
        change(trimesh.load_scene(room)).export(WORK / name / room.name)
    return inspected([WORK / name / room.name for room in ROOMS])


def z_up():
    lines = resaved("z-up", lambda scene: scene.apply_transform(Z_UP))
    for found in (found for line in lines for found in line["objects"]):
        found["box"] = np.sort(found["box"] @ np.linalg.inv(Z_UP[:3, :3]).T, axis=0).tolist()
    return lines


def one_mesh(scene, shuffled=False):
    """One node and one primitive, with each material's colour on its vertices."""
    parts = scene.dump()
    for part in parts:
        colour = part.visual.material.main_color
        part.visual = trimesh.visual.ColorVisuals(
            part, vertex_colors=np.tile(colour, (len(part.vertices), 1))
        )
    mesh = trimesh.util.concatenate(parts)
    if shuffled:
        mesh.faces = np.random.default_rng(0).permutation(mesh.faces)
    return mesh


def yolo_alone(files):
    """Each thing that YOLO outlines, under its surest label."""
    describer = Describer(Settings(detector=DETECTOR), Prototypes(VOCABULARY))
    for file in files:
        seen = describer.look(load_scene(file))
        hits = sorted(lifted(seen.views, seen.detections, seen.things), key=lambda hit: hit[2])
        boxes = seen.renderer.scene.in_file(seen.things.boxes).tolist()
        objects = {n: {"label": label, "score": value, "box": boxes[n]} for n, label, value in hits}
        yield {"path": str(file), "objects": list(objects.values())}


def in_photos(lines):
    """Boxes matched at an overlap of .5. Labels that COCO does not have count neither way."""
    truth = list(csv.DictReader((DATA / "coco" / "boxes.csv").read_text().splitlines()))
    family = VOCABULARY.family_of
    labelled = set(map(family, yolo(DETECTOR).names))
    right = found = 0
    for line in lines:
        rows = [row for row in truth if line["path"].endswith(row["file"])]
        boxes = np.array([[float(row[key]) for key in "xywh"] for row in rows]).reshape(-1, 4)
        boxes[:, 2:] += boxes[:, :2]
        free = np.array([family(row["label"]) for row in rows], object)
        for one in (one for one in line["objects"] if family(one["label"]) in labelled):
            fits = box_overlap(np.reshape(one["box"], (1, 4)), boxes)[0] * (
                free == family(one["label"])
            )
            found += 1
            if fits.max(initial=0) >= 0.5:
                right, free[fits.argmax()] = right + 1, None
    return [len(truth), right / found, right / len(truth), 2 * right / (found + len(truth))]


def yolo_in_photos(photos):
    for photo in photos:
        found = yolo(DETECTOR).detect(read_picture(photo))
        boxes = found.boxes * np.tile(upright_size(photo), 2)
        objects = [
            {"label": label, "box": box} for label, box in zip(found.labels, boxes, strict=True)
        ]
        yield {"path": str(photo), "objects": objects}


def main():
    rooms, photos = inspected(ROOMS), sorted(DATA.glob("coco/*.jpg"))
    runs = {
        "rooms": rooms,
        "rooms of the held-out homes": [
            r for r in rooms if not r["path"].rpartition("/")[2].startswith(TUNED_ON)
        ],
        "rooms, YOLO alone": yolo_alone(ROOMS),
        "rooms, x100 and Z up": z_up(),
        "rooms, one mesh": resaved("merged", one_mesh),
        "rooms, one mesh, faces shuffled": resaved("shuffled", lambda scene: one_mesh(scene, True)),
        "apartments": inspected(HOMES),
        "apartments, YOLO alone": yolo_alone(HOMES),
    }
    rows = [[name, *score("objects", TABLE, lines).values()] for name, lines in runs.items()]
    rows.append(["COCO photos", *in_photos(inspected(photos))])
    rows.append(["COCO photos, YOLO alone", *in_photos(yolo_in_photos(photos))])
    show(["", "objects", "precision", "recall", "F1"], rows)


if __name__ == "__main__":
    main()
