import json
import os
from pathlib import Path

import numpy as np

import sceneseek
from sceneseek.detection.detections import box_overlap
from sceneseek.detection.yolo import yolo
from sceneseek.scenes.pictures import read_picture


def test_running_the_export_directly_agrees_with_ultralytics(data, with_ultralytics, tmp_path):
    photos, weights = sorted(data.glob("coco/*.jpg"))[:8], os.environ["SCENESEEK_DETECTOR"]
    code = """
model = YOLO(sys.argv[1], task="detect")
for photo in sys.argv[2:]:
    boxes = model(photo, conf=0.4)[0].boxes
    print(json.dumps([boxes.xyxyn.tolist(), [model.names[int(n)] for n in boxes.cls]]))
"""
    compared = 0
    for photo, line in zip(
        photos, with_ultralytics(code, tmp_path, weights, *photos)[-8:], strict=True
    ):
        boxes, labels = json.loads(line)
        ours = yolo(weights).detect(read_picture(photo))
        same = np.array(labels, str)[:, None] == ours.labels
        assert (
            (box_overlap(np.reshape(boxes, (-1, 4)), ours.boxes) * same).max(axis=1, initial=0)
            > 0.9
        ).all()
        compared += len(boxes)
    assert compared > 10


def test_weights_of_the_users_own_are_exported_out_of_their_way(untrained_yolo):
    detector = yolo(untrained_yolo)
    assert len(detector.names) == 80
    assert len(detector.detect(np.zeros((50, 90, 3), np.uint8))) == 0
    assert [path.name for path in Path(untrained_yolo).parent.iterdir()] == ["untrained.pt"]


def test_a_photo_has_objects_from_yolo_and_from_regions(data):
    found = sceneseek.inspect(*sorted(data.glob("coco/*.jpg"))[:4])
    assert {"region", "region+yolo"} <= {one.source for photo in found for one in photo.objects}
