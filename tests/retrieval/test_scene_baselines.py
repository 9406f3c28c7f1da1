"""Each method's own idea, on numbers where its effect is known."""

import cv2
import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from sceneseek.encoding.encoder import unit
from sceneseek.retrieval.baselines.bow import RootSIFT, asymmetric_distances, weighted
from sceneseek.retrieval.baselines.cvae import M2, symmetric_entropies
from sceneseek.retrieval.baselines.mmd_vgg import adapted, discrepancies
from sceneseek.retrieval.baselines.tcl import Contexts, triplet_center_loss
from sceneseek.retrieval.learning.adda import adapt, mapped
from sceneseek.retrieval.learning.augmenting import matted, moved, sketched
from sceneseek.retrieval.learning.codebook import Codebook
from sceneseek.retrieval.learning.ensembles import confident_vote, majority
from sceneseek.retrieval.method import Training, label_terms
from sceneseek.scenes.pictures import read_picture
from sceneseek.scenes.salient import saliency
from sceneseek.scenes.sketches import is_sketch


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_mmd_shrinks_the_gap_between_domains_and_keeps_the_classes(random):
    labels = np.arange(200) % 2
    domains = [
        random.normal(size=(200, 6)) * 0.2 + np.eye(6)[0] * labels[:, None] for _ in range(2)
    ]
    domains[1][:, 1] += 2  # a marginal gap
    domains[1][:, 2] += 3 * labels - 1.5  # and one that shows only within each class

    def projected(weight):
        mean, projection = adapted(domains, [labels] * 2, 1, weight)
        rows = [(domain - mean) @ projection for domain in domains]
        return [own / np.std(rows) for own in rows]

    plain, joined = (abs(discrepancies(projected(w), [labels] * 2)).max() for w in (0, 100))
    assert joined < 0.1 * plain
    assert abs(np.corrcoef(projected(100)[1][:, 0], labels)[0, 1]) > 0.85


def test_tcl_pulls_features_to_their_centres():
    centres, labels = 2 * torch.eye(3), torch.tensor([0, 1])
    features = torch.tensor([[0.0, 1, 0], [0, 2, 0]], requires_grad=True)
    loss = triplet_center_loss(features, labels, centres, margin=1)
    assert loss.tolist() == [5 + 1 - 1, 0]
    loss.sum().backward()
    assert (-features.grad).tolist() == [[4, -4, 0], [0, 0, 0]]


def test_reranking_prefers_the_cluster_to_a_nearer_stray():
    scenes = np.array([[0.5], [0.6], [0.7], [0.8], [-0.75], [-0.9], [-1.0], [-1.1]])
    shared = Contexts(scenes, 4, 2).jaccard(np.array([0.0]))
    assert abs(scenes[4]) < abs(scenes[3]) and shared[3] > 3 * shared[4]


def test_adda_confuses_a_discriminator(random):
    source, target = (random.normal(size=(600, 8)).astype(np.float32) for _ in range(2))
    target[:, :2] += 2

    def accuracy(rows):
        both, domain = np.vstack([source, rows]), np.arange(1200) < 600
        return LogisticRegression().fit(both, domain).score(both, domain)

    weights = adapt(source, target, 800, Training(None, None, [], None, None))
    assert accuracy(target) > 0.9 and accuracy(mapped(target, weights)) < 0.7


def test_one_sure_view_outvotes_two_unsure_ones_but_one_member_does_not():
    three = np.array([[0.98, 0.01, 0.01], [0.3, 0.4, 0.3], [0.3, 0.4, 0.3]])
    assert confident_vote(three, np.array([0])).argmax() == 0
    assert majority(three[:, None]).argmax() == 1


def test_a_second_label_brings_its_scenes_forward(gallery):
    wanted = np.zeros(len(gallery.vocabulary.places))
    tops = gallery.class_shares.argmax(axis=1)
    wanted[first := tops[0]], wanted[second := tops[tops != tops[0]][0]] = 0.6, 0.4
    for labels, matching in ((1, [first]), (2, [first, second])):
        scores = label_terms(wanted, labels, 1, gallery)[0].values.sum(axis=1)
        assert np.array_equal(scores > 1e-3, np.isin(tops, matching))


def test_augmentation_makes_new_sketches_from_sketches_and_photos(data, demo, random):
    sketch = read_picture(demo / "sketch.png")
    for changed in (moved(sketch, random), matted(sketch, random)):
        assert is_sketch(changed) and (changed != sketch).mean() > 0.005
        assert (changed < 128).sum() == pytest.approx((sketch < 128).sum(), rel=0.6)
    photo = read_picture(min((data / "photos/windmill").iterdir()))
    assert not is_sketch(photo) and is_sketch(sketched(photo))


def test_saliency_finds_the_odd_one_out():
    picture = np.full((256, 256, 3), 200, np.uint8)
    picture[:, ::16] = 150
    cv2.circle(picture, (192, 64), 9, (0, 0, 0), -1)
    assert np.unravel_index(saliency(picture).argmax(), (64, 64)) == pytest.approx((16, 48), abs=3)


def test_hessian_affine_words_survive_a_change_of_view(data):
    photo, other = (
        cv2.resize(read_picture(f), (224, 224)) for f in sorted((data / "coco").rglob("*.jpg"))[:2]
    )
    slanted = cv2.warpAffine(photo, np.array([[0.8, 0, 20], [0.1, 1.1, -20]]), (224, 224))
    rows = RootSIFT(300)([photo, slanted, other]) / 510
    assert np.median(np.linalg.norm(rows, axis=2)) == pytest.approx(1, abs=0.02)
    same, different = (((unit(rows[0]) @ unit(own).T).max(axis=1) > 0.95).sum() for own in rows[1:])
    assert same > 3 * different + 10


def test_a_descriptor_is_shared_among_three_words_and_common_words_weigh_nothing():
    codebook = Codebook(np.array([[0], [1], [2], [9]], np.float32))
    (shares,) = codebook.histograms([np.array([[0.9]])], nearest=3).toarray()
    assert shares.sum() == pytest.approx(1) and shares[1] > shares[0] > shares[2] > shares[3] == 0
    assert weighted(sparse.csr_array([[5.0, 1]]), np.array([0.0, 2])).toarray().tolist() == [[0, 1]]


def test_clutter_costs_less_than_a_lack():
    query = sparse.csr_array(unit(np.array([[1.0, 1, 0, 0]])))
    cluttered_and_lacking = sparse.csc_array(unit(np.array([[1.0, 1, 1, 1], [1, 0, 0, 0]])))
    assert asymmetric_distances(query, cluttered_and_lacking, 1).argmin() == 1
    assert asymmetric_distances(query, cluttered_and_lacking, 2).argmin() == 0


def test_the_elbo_trains_the_decoder_and_classification_does_not():
    torch.manual_seed(0)
    network, pixels, labels = M2(2, 4, 4, 0), torch.zeros(8, 3, 64, 64), torch.arange(8) % 2
    pixels[labels == 1, :, :32] = 1
    network.losses(pixels, pixels, labels)[1].sum().backward()
    assert all(parameter.grad is None for parameter in network.decoder.parameters())
    optimiser, history = torch.optim.Adam(network.parameters(), 0.01), []
    for _ in range(80):
        optimiser.zero_grad()
        bound, classification = network.losses(pixels, pixels, labels)
        (bound + 1000 * classification).mean().backward()
        optimiser.step()
        history.append(bound.mean().item())
    assert history[-1] < 0.2 * history[0]
    assert torch.equal(network.eval().encode(pixels)[2].argmax(dim=1), labels)


def test_equation_5_agrees_with_torchs_distributions(random):
    rows = random.normal(size=(2, 7))
    rows[:, 4:] -= np.log(np.exp(rows[:, 4:]).sum(axis=1, keepdims=True))
    both, kinds = torch.tensor(rows), torch.distributions
    normals = [kinds.Normal(row[:2], (row[2:4] / 2).exp()) for row in both]
    classes = [kinds.Categorical(logits=row[4:]) for row in both]
    expected = [
        float(
            (
                p.entropy() + q.entropy() + kinds.kl_divergence(p, q) + kinds.kl_divergence(q, p)
            ).sum()
        )
        for p, q in (normals, classes)
    ]
    assert symmetric_entropies(rows[0], rows[1:], 2)[0] + [
        2 * np.log(2 * np.pi),
        0,
    ] == pytest.approx(expected)
