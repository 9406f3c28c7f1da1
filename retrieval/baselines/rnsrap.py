"""RNSRAP and RNIRAP: ensembles of small networks on ResNet features, with views adapted to photos.

Sections 4.1.3 (2018) and 4.1.4 (2019) of "A comparison of methods for 3D scene shape retrieval".
The two differ only in how they classify a query. Departures:

- The weights are ImageNet's unless Places365's are given, and the scene attributes are then the
  backbone's class scores unless the 102 attributes' matrix is given too.
- Spectral residual saliency stands for DHSNet, and ADDA maps cached features, not the ResNet's.
- The natural images are the training queries, or the set `photos`; none is crawled.
- YOLO and the occurrence distributions stand for the Faster R-CNN trained on crawled concepts.
- The hidden widths from 128 to 320 all join the ensemble, where the paper keeps the best.
- Scenes outside the query's labels, which the paper leaves unordered, follow by confidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...detection.weights import NONE
from ...encoding.prototypes import softmax
from ...indexing.examples import UNLABELLED, Examples
from ...indexing.gallery import Gallery
from ...ontology.vocabulary import Vocabulary
from ...runtime.errors import UsageError
from ...semantic.rows import Rows
from ..learning.adda import adapt, mapped
from ..learning.ensembles import Member, confident_vote, fit_members, majority, predictions
from ..learning.features import Deep, detected_counts
from ..learning.loop import Schedule
from ..learning.picture_sets import picture_set
from ..learning.place_features import (
    attributes_of,
    components,
    each_scaled,
    fit_components,
    fit_scaling,
    scaled,
)
from ..method import Classifier, Terms, Training, Weights, label_terms
from ..options import Count, Positive, Weight, Whole
from ..query import Query

TYPE_1, TYPE_2, PLACE_WIDTHS, COMPONENTS = (256, 128), (200,), (128, 192, 256, 320), 512


@dataclass(frozen=True)
class RNSRAP(Classifier):
    year: Literal[2018, 2019] = 2019
    backbone: str = "resnet50"
    places: str = "resnet50"  # the backbone for views
    attributes: str = ""  # a .npy file: (attributes, the width of `places`)
    photos: str = ""  # natural images, in a folder per class
    rig: str = "salient"
    copies: Whole = 2
    query_models: Count = 3
    place_models: Count = 5
    labels: Count = 1  # of a query
    adaptation: Whole = 150  # ADDA's steps; 0 turns it off
    refinement: Weight = 0.25  # by detected objects, from 2019
    epochs: Count = 20
    batch: Count = 256
    rate: Positive = 0.002
    paper_budget = {"copies": 11, "epochs": 200, "rate": 1e-4, "adaptation": 3000}

    @property
    def networks(self) -> str:
        return "+".join(dict.fromkeys([self.backbone, self.places]))

    def query_features(self, queries: Examples, copy: int = 0, style: str = "") -> list[np.ndarray]:
        style = style or ("matted" if copy and copy % 2 == 0 else "")
        return queries.features(Deep(self.backbone, copy, style))

    def query_members(self) -> list[Member]:
        widths = [TYPE_1, *[TYPE_2] * (self.query_models - 1)]
        return [Member(f"queries.{n}", "features", hidden) for n, hidden in enumerate(widths)]

    def further_queries(self, photos: Examples) -> tuple[Examples, str]:
        """What the 2019 version adds to the training queries, and in what style."""
        return photos, "sketched"

    def place_members(self) -> list[Member]:
        if self.year == 2018:
            return [Member(f"views.{n}", "adapted", TYPE_2) for n in range(self.place_models)]
        inputs = ("adapted", "features", "joined", "photos first", "adapted")
        return [
            Member(f"views.{n}", inputs[n % len(inputs)], (PLACE_WIDTHS[n % len(PLACE_WIDTHS)],))
            for n in range(self.place_models)
        ]

    def train(self, training: Training) -> Weights:
        photos = self.natural_images(training)
        return self.train_queries(training, photos) | self.train_places(training, photos)

    def natural_images(self, training: Training) -> Examples:
        """A set's classes are the training's by name, and any others are unlabelled."""
        if not self.photos:
            return training.queries
        photos, names = picture_set(self.photos, training.queries)
        numbers = [
            training.classes.index(n) if n in training.classes else UNLABELLED for n in names
        ]
        if max(numbers) == UNLABELLED:
            raise UsageError(
                f"{self.photos} has none of the classes, such as {training.classes[0]}."
            )
        return photos.with_labels(np.take(numbers, photos.labels), [e.group for e in photos])

    def train_queries(self, training: Training, photos: Examples) -> dict[str, np.ndarray]:
        sets = [(training.queries.labelled, "")]
        if self.photos and self.year == 2019:
            sets.append(self.further_queries(photos.labelled))
        copies = [
            [
                rows
                for examples, style in sets
                for rows in self.query_features(examples, copy, style)
            ]
            for copy in range(self.copies + 1)
        ]
        weights = fit_scaling(np.vstack(copies[0]), "queries")
        inputs = {"features": [each_scaled(copy, weights, "queries") for copy in copies]}
        labels = np.concatenate([examples.labels for examples, _ in sets])
        return weights | fit_members(self.query_members(), inputs, labels, self.schedule, training)

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.epochs, self.batch, self.rate)

    def train_places(self, training: Training, photos: Examples) -> dict[str, np.ndarray]:
        scenes = training.scenes.labelled
        source, views = (
            np.vstack(side.features(Deep(self.places), self.rig), dtype=np.float32)
            for side in (photos, training.scenes)
        )
        weights = fit_scaling(np.vstack([source, views]), "places")
        if self.adaptation:
            domains = (scaled(rows, weights, "places") for rows in (source, views))
            weights |= adapt(next(domains), next(domains), self.adaptation, training)
        if self.year == 2019:
            weights |= fit_components(self.joined(views), COMPONENTS, "joined")
            weights |= self.concepts(scenes, training)
        members = self.place_members()
        known, seen = photos.labelled, self.place_inputs(scenes, weights)
        shown = each_scaled(known.features(Deep(self.places)), weights, "places")
        schedule = replace(self.schedule, batch=max(1, self.batch // 8))  # a scene has many rows
        first = [member for member in members if member.input == "photos first"]
        weights |= fit_members(
            first, {"photos first": [shown]}, known.labels, self.schedule, training
        )
        inputs = {name: [rows] for name, rows in seen.items()}
        return weights | fit_members(members, inputs, scenes.labels, schedule, training, weights)

    def joined(self, features: np.ndarray) -> np.ndarray:
        return np.hstack([features, attributes_of(features, self.places, self.attributes)])

    def place_inputs(self, scenes: Examples, weights: Weights) -> dict[str, list[np.ndarray]]:
        raw = Rows.of(scenes.features(Deep(self.places), self.rig))
        plain = scaled(raw.values, weights, "places")
        inputs = {"features": plain, "photos first": plain}
        inputs["adapted"] = mapped(plain, weights) if self.adaptation else plain
        if self.year == 2019:
            inputs["joined"] = components(self.joined(raw.values), weights, "joined")
        return {name: raw.split(rows) for name, rows in inputs.items()}

    def concepts(self, scenes: Examples, training: Training) -> dict[str, np.ndarray]:
        """How far each built-in object, where YOLO sees it, speaks for each class."""
        if not self.refinement or scenes.detector == NONE:
            return {}
        occurrence = training.occurrence(scenes, detected_counts(scenes, self.rig))
        return {"concepts": occurrence.log_lift[: len(Vocabulary().objects)].astype(np.float32)}

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        rows = scaled(np.vstack(self.query_features(queries)), weights, "queries")
        return list(majority(predictions(self.query_members(), {"features": rows}, weights)))

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        inputs = {name: Rows.of(rows) for name, rows in self.place_inputs(scenes, weights).items()}
        views = predictions(self.place_members(), {k: v.values for k, v in inputs.items()}, weights)
        starts = inputs["features"].starts
        shares = majority(np.array([confident_vote(own, starts) for own in views]))
        if "concepts" in weights and scenes.detector != NONE:
            seen = detected_counts(scenes, self.rig) > 0
            said = seen[:, : len(weights["concepts"])] @ weights["concepts"]
            shares = softmax(np.log(shares + 1e-12) + self.refinement * said)
        return list(shares)

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        return label_terms(query.classes, self.labels, 1, gallery)


@dataclass(frozen=True)
class RNIRAP(RNSRAP):
    def query_features(self, queries: Examples, copy: int = 0, style: str = "") -> list[np.ndarray]:
        if self.year == 2019:
            return queries.features(Deep(self.backbone, copy))
        features = Rows.of(queries.features(Deep(self.backbone, copy)))
        return features.split(attributes_of(features.values, self.backbone, self.attributes))

    def query_members(self) -> list[Member]:
        widths = np.linspace(200, 100, self.query_models).astype(int).tolist()
        return [
            Member(f"queries.{n}", "features", (1024, 1024) if self.year == 2019 else (width,))
            for n, width in enumerate(widths)
        ]

    def further_queries(self, photos: Examples) -> tuple[Examples, str]:
        return photos, ""
