"""Each descriptor's own claim, on shapes that can be worked on paper."""

import cv2
import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import linear_sum_assignment

import sceneseek
from sceneseek.encoding.encoder import unit
from sceneseek.retrieval.baselines.bf_fgalif import Galif
from sceneseek.retrieval.baselines.bof_jesc import fisher_vectors
from sceneseek.retrieval.baselines.ophog import Ophog, pyramid
from sceneseek.retrieval.baselines.sbr_vc import (
    ROOTS,
    complexity,
    fuzzy_representatives,
    matching_cost,
)
from sceneseek.retrieval.baselines.scmr_ophog import locally_diffused, super_vector
from sceneseek.retrieval.learning.codebook import Codebook
from sceneseek.retrieval.lines.compression import compressed, fit_compression
from sceneseek.retrieval.lines.junctions import extended_contexts, key_points
from sceneseek.retrieval.lines.manifold import diffused, symmetrically_normalised
from sceneseek.retrieval.lines.outlines import Outlines, entropy_of, shape_contexts
from sceneseek.retrieval.lines.range_features import DenseSIFT
from sceneseek.scenes.geodesic import directions
from sceneseek.scenes.pictures import read_picture

BOOT = np.array([-50 - 80j, -80j, 30j, 80 + 40j, 80 + 80j, -50 + 80j])
STAR = 45 * (1.5 + 0.7 * (-1) ** np.arange(10)) * np.exp(2j * np.pi * np.arange(10) / 10)
SEEDS = st.integers(0, 10**6)


def drawn(corners, degrees=0, scale=1):
    turned = corners * scale * np.exp(1j * np.radians(degrees)) + 150 + 150j
    points = np.stack([turned.real, turned.imag], axis=1).round().astype(np.int32)
    return cv2.polylines(np.full((300, 300, 3), 255, np.uint8), [points], True, (0, 0, 0), 2)


@pytest.mark.parametrize("count", [42, 81, 102])
def test_geodesic_directions_are_evenly_spread(count):
    points = directions(count)
    nearest = np.arccos(np.sort(points @ points.T)[:, -2])
    assert points.shape == (count, 3) and nearest.max() < 1.7 * nearest.min()


def test_the_styles_of_a_sphere_and_a_torus(tmp_path):
    def views(mesh, style):
        mesh.export(tmp_path / "shape.off")
        made = sceneseek.render(
            tmp_path / "shape.off", out=tmp_path, views="geodesic", style=style, size=128
        )
        return [read_picture(view.path)[..., 0] for view in made.views]

    ball, radius = trimesh.creation.icosphere(3), np.hypot(*(np.indices((128, 128)) - 63.5))
    assert all(((view == 0) == (radius < 62)).mean() > 0.98 for view in views(ball, "silhouette"))
    assert all(radius[view == 0].min() > 58 for view in views(ball, "contour"))
    rings = views(trimesh.creation.torus(1, 0.3), "contour")
    assert max(cv2.connectedComponents(255 - view)[0] - 1 for view in rings) >= 2
    depth = views(ball, "depth")[0]
    assert (
        depth[64, 64] == pytest.approx(215, abs=2) and depth[64, 64] > depth[64, 10] > depth[0, 0]
    )


def test_a_mesh_without_area_is_named(cli, tmp_path):
    (tmp_path / "line.off").write_text("OFF\n3 1 0\n0 0 0\n1 1 1\n2 2 2\n3 0 1 2\n")
    ran = cli(
        "render",
        tmp_path / "line.off",
        "--views",
        "geodesic",
        "--style",
        "contour",
        "--out",
        tmp_path,
    )
    assert ran.status == 1 and "line.off: none of its triangles has an area" in ran.err


@pytest.mark.parametrize("degrees", [20, 65, 140])
def test_galif_is_normalised_for_rotation(degrees):
    def likeness(extractor):
        upright, turned = (extractor([drawn(BOOT, d)]).astype(float) for d in (0, degrees))
        assert upright.shape[1:] == (256, 64)
        return (unit(turned.reshape(len(turned), -1)) @ unit(upright[0].ravel())).max()

    assert likeness(Galif()) > 0.95 and likeness(Galif(turned=False)) < 0.85


def test_dense_sift_is_invariant_to_rotation():
    def described(corners, degrees):
        mask = cv2.floodFill(drawn(corners, degrees)[..., 0].copy(), None, (0, 0), 0)[1]
        return unit(DenseSIFT()([cv2.GaussianBlur(mask, (0, 0), 6)])[0].astype(float))

    boot = described(BOOT, 0)
    turned, other = (
        1 - (boot @ rows.T).max(axis=1).mean() for rows in (described(BOOT, 50), described(STAR, 0))
    )
    assert turned < 0.5 * other


def test_ophog_of_a_ramp_and_of_a_drawing():
    histograms = pyramid(np.indices((300, 300), np.float32)[0]).reshape(-1, 40)
    assert len(histograms) == 1 + 9 + 49 + 225
    assert not np.delete(histograms, 20, axis=1).any()  # the gradient is at 90°, and of size 2
    assert histograms[[0, 5], 20] == pytest.approx([2 * 298 * 300, 2 * 150 * 150])
    boot, small, star = unit(Ophog()([drawn(BOOT), drawn(BOOT, 0, 0.6), drawn(STAR)]).astype(float))
    assert len(boot) == 11360 and np.linalg.norm(boot - small) < 0.7 * np.linalg.norm(boot - star)


def test_compression_keeps_the_distances_from_a_query_within_its_span():
    rows = np.random.default_rng(0).normal(size=(300, 30)) * np.geomspace(3, 0.1, 30)
    weights = fit_compression([rows], 1, 8, 0)
    query = weights["mean"] + weights["axes"].sum(axis=0)
    short = compressed(rows, weights) - compressed(query[None], weights, of_query=True)
    assert short.shape == (300, 8)
    assert np.linalg.norm(short, axis=1) == pytest.approx(np.linalg.norm(rows - query, axis=1))


def test_viewpoint_entropy_complexity_and_clusters():
    assert entropy_of(np.array([0, 0, 1, 2])) == pytest.approx(1.5)
    assert complexity(np.array([1.0, 3]), np.array([0, 1]), np.array([2, 5])) == pytest.approx(
        0.5**0.5
    )
    points = np.array([[0.0], [0.1], [0.2], [5], [5.1], [5.2]])
    assert fuzzy_representatives(points, 2).tolist() == [1, 4]


def test_relative_shape_contexts_ignore_rotation_scale_and_inner_lines():
    def contexts(picture):
        return shape_contexts(Outlines()([picture])[:, 1:])

    boot = contexts(drawn(BOOT))
    assert (boot.reshape(2, 50, 60).sum(axis=2) == 49).all()
    changed = np.minimum(drawn(BOOT, 70, 0.7), drawn(BOOT / 5 - 25 + 50j, 70, 0.7))
    assert matching_cost(boot, contexts(changed)) < 0.5 * matching_cost(boot, contexts(drawn(STAR)))


@given(SEEDS)
def test_pruning_never_loses_the_best_matching(seed):
    contexts = shape_contexts(np.random.default_rng(seed).normal(size=(6, 100)).cumsum(axis=1))
    sketch, *views = ROOTS[contexts].reshape(6, 50, 60)
    costs = [1 - sketch @ view.T for view in views]
    best = min(cost[linear_sum_assignment(cost)].mean() for cost in costs)
    assert matching_cost(contexts[:1], contexts[1:]) == pytest.approx(best, abs=1e-5)


def test_a_t_has_seven_key_points_whose_contexts_turn_with_it():
    lines = np.zeros((101, 101), bool)
    lines[10, 10:81], lines[10:91, 35] = True, True
    points, axes = key_points(lines)
    expected = np.array([35 + 10j, 10 + 10j, 80 + 10j, 35 + 90j, 22 + 10j, 58 + 10j, 35 + 51j])
    assert len(points) == 7 and abs(points[:, None] - expected).min(axis=0).max() < 1.5
    assert np.angle(axes[abs(points - expected[0]).argmin()]) == pytest.approx(np.pi / 2, abs=0.05)
    contexts, turned = extended_contexts(lines), extended_contexts(np.rot90(lines).copy())
    assert contexts.shape == (7, 40) and contexts.sum(axis=1) == pytest.approx(1)
    assert abs(contexts[:, None] - turned).sum(axis=2).min(axis=1).mean() < 0.15


def test_fisher_and_super_vectors_on_paper():
    mixture = {"priors": np.ones(1), "means": np.zeros((1, 1)), "deviations": np.full((1, 1), 0.5)}
    mixture |= {"centre": 0, "basis": np.eye(1)}
    # x = 1 lies two deviations out: the gradients are 2 and (2² − 1)/√2. Padding adds nothing.
    (vector,) = fisher_vectors(np.array([[[255], [0]]], np.uint8), mixture)
    assert vector == pytest.approx(unit(np.sqrt([2, 3 / 2**0.5])))
    coded = super_vector(np.array([[0.3], [0.5]]), Codebook(np.array([[0], [5]], np.float32)))
    assert coded == pytest.approx(unit(np.sqrt([0.1, 0.4, 0, 0])))


@given(SEEDS)
def test_diffusion_is_the_closed_form(seed):
    random = np.random.default_rng(seed)
    weights, source = random.random((8, 8)) ** 4, random.random(8)
    graph = symmetrically_normalised(sparse.csr_array(weights + weights.T))
    closed = np.linalg.solve(np.eye(8) - 0.6 * graph.toarray(), source)
    assert diffused(graph, source, 0.6) == pytest.approx(closed, abs=1e-3)


def test_relevance_follows_the_manifold_and_not_the_straight_line():
    angles = np.radians([0, 10, 20, 30, 40, -35, -38, -41])
    graph = locally_diffused(np.stack([np.cos(angles), np.sin(angles)], axis=1), 3, 1)
    relevance = diffused(symmetrically_normalised(graph), np.eye(8)[0], 0.9)
    assert relevance[4] > 0.1 > relevance[5]
