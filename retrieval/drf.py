"""DRF on the encoder: a classifier for queries and one for views, trained by the joint loss.

Each starts as the class names' text embeddings and learns a correction, which a penalty keeps small
where examples are few. Ranking needs no torch.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..encoding.encoder import unit
from ..encoding.prototypes import TEMPERATURE, softmax
from ..indexing.collection import Collection
from ..indexing.examples import Examples
from ..indexing.gallery import Gallery
from ..semantic.vote import BIAS_REMOVED
from .learning.joint import JointLoss
from .method import Classifier, Terms, Training, Weights, class_terms
from .options import Count, Positive, Weight
from .query import Query
from .semantic import Semantic


@dataclass(frozen=True)
class DRF(JointLoss, Semantic, Classifier):
    text_init: bool = True
    class_only: bool = False  # the score has no objects, view or tree terms
    vote: Literal["majority", "mean", "none"] = "majority"  # none classifies the mean view
    epochs: Count = 60
    batch: Count = 2048
    rate: Positive = 0.1
    query_penalty: Weight = 0.003
    view_penalty: Weight = 0.1  # scenes are few, and those of one source look alike
    hears_others = True

    def train(self, training: Training) -> Weights:
        text = self.text_init * TEMPERATURE * training.prototypes.places[training.places]
        lean = self.text_init * TEMPERATURE * training.prototypes.render_bias[training.places]
        queries = self.head("queries", training.queries, text, 0 * lean, training)
        return queries | self.head("views", training.scenes, text, -BIAS_REMOVED * lean, training)

    def head(
        self, side: str, examples: Examples, text: np.ndarray, bias: np.ndarray, training: Training
    ) -> dict[str, np.ndarray]:
        from .learning.loop import Schedule
        from .learning.streams import Cached, Corrected, Headed
        from .learning.supervision import fit_jointly

        embeddings, penalty = examples.embeddings, self.query_penalty
        centre = np.zeros(text.shape[1], np.float32)
        if side == "views":  # or the correction would learn which classes have most scenes
            embeddings = self.ballots(examples)
            centre = np.concatenate(embeddings).mean(axis=0)
            penalty = self.view_penalty if self.text_init else penalty
        stream, start = Cached([embeddings], centre), bias + text @ centre
        schedule = Schedule(self.epochs, self.batch, self.rate, penalty)
        network = fit_jointly(
            side, lambda: Headed(stream, Corrected(text, start)), examples, self, schedule, training
        )
        weight = text + network.head.state_dict()["correction"].cpu().numpy()
        return {f"{side}.weight": weight, f"{side}.bias": start - weight @ centre}

    def ballots(self, scenes: Examples) -> list[np.ndarray]:
        if self.vote == "none":
            return [unit(views.mean(axis=0, keepdims=True)) for views in scenes.embeddings]
        return scenes.embeddings

    def describe_queries(self, queries: Examples, weights: Weights) -> Sequence[np.ndarray]:
        """A scene as a query has views."""
        return [
            classified(e, weights, "views" if e[1:].size else "queries") for e in queries.embeddings
        ]

    def describe_scenes(self, scenes: Examples, weights: Weights) -> Sequence[np.ndarray]:
        return [classified(views, weights, "views") for views in self.ballots(scenes)]

    def knows(self, query: Query, gallery: Collection) -> bool:
        """Not so for a sentence about a place that the model was not trained on."""
        known = {*np.asarray(gallery.trained_places).tolist()}
        spoken_of = [place.sense.members for place in query.reading.places]
        return not any(map(known.isdisjoint, [[query.classes.argmax()], *spoken_of]))

    def terms(self, query: Query, gallery: Gallery) -> list[Terms]:
        gallery = gallery if self.knows(query, gallery) else gallery.untrained
        if self.class_only:
            return [class_terms(query.classes, self.profiles(gallery), gallery)]
        return Semantic.terms(self, query, gallery)

    def seen_objects(self, query: Query, gallery: Gallery) -> Terms:
        """Only as far as the classes agree, or the objects would overrule the vote."""
        terms, agreement = (
            super().seen_objects(query, gallery),
            self.profiles(gallery) @ query.classes,
        )
        return replace(terms, values=terms.values * agreement[:, None])

    def profiles(self, gallery: Gallery) -> np.ndarray:
        if gallery.trained_places is None:
            return gallery.profiles
        return gallery.vote_shares if self.vote == "majority" else gallery.class_shares


def classified(embeddings: np.ndarray, weights: Weights, side: str) -> np.ndarray:
    return softmax(embeddings @ weights[f"{side}.weight"].T + weights[f"{side}.bias"])
