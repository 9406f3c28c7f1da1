"""The `salient` rig: random screenshots at three scales, and of those the most eye-catching.

After section 4.1.3 of "A comparison of methods for 3D scene shape retrieval", with spectral
residual saliency (Hou and Zhang, 2007) in place of the network DHSNet.
"""

import cv2
import numpy as np

from .camera import Camera, axes_of, fitted
from .renderer import Renderer, View

KEPT = (2, 2, 1)  # of general views, views of some things, and views of one
DISTANCES = (None, 0.45, 0.2)  # in scene widths
CANDIDATES, SIDE, FIELD = 16, 64, 65.0
BLOCKED = 0.25  # a surface nearer than this share of the way to the subject is in the way


def saliency(picture: np.ndarray) -> np.ndarray:
    """(64, 64), from 0 to 1: what is left of a picture without its usual spectrum."""
    grey = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA).mean(axis=2)
    spectrum = np.fft.fft2(grey - grey.mean())
    amplitude = np.log(abs(spectrum) + 1)
    residual = np.exp(amplitude - cv2.blur(amplitude, (3, 3))) * spectrum / (abs(spectrum) + 1)
    energy = cv2.GaussianBlur(abs(np.fft.ifft2(residual)) ** 2, (0, 0), 2.5)
    return energy / max(energy.max(), 1e-12)


def interest(view: View, distance: float) -> float:
    """The salient detail on the scene itself, less where something blocks the view."""
    grey = view.pixels.mean(axis=2)
    detail = np.hypot(*np.gradient(grey)) * saliency(view.pixels) * (view.face >= 0)
    return float(detail.mean() * (1 - np.mean(view.depth < BLOCKED * distance)) ** 4)


def salient(renderer: Renderer) -> list[Camera]:
    scene, random, cameras = renderer.scene, np.random.default_rng(0), []
    corners = np.stack(np.meshgrid(*scene.box.T), axis=-1).reshape(-1, 3)
    width = float(np.ptp(scene.box, axis=0).max())
    for kept, share in zip(KEPT, DISTANCES, strict=True):
        tried = []
        for _ in range(CANDIDATES):
            azimuth, distance = random.uniform(0, 360), (share or 0) * width
            if share is None:
                camera = fitted(corners, azimuth, random.uniform(10, 40))
            else:  # by number, not area: things have more faces than walls do
                subject = scene.vertices[random.choice(scene.faces)].mean(axis=0).clip(*scene.box)
                camera = towards(renderer, subject, azimuth, random.uniform(5, 30), distance)
            tried.append((interest(renderer.view(camera, SIDE), distance), camera))
        cameras += [camera for _, camera in sorted(tried, key=lambda pair: -pair[0])[:kept]]
    return cameras


def towards(
    renderer: Renderer, subject: np.ndarray, azimuth: float, elevation: float, distance: float
) -> Camera:
    """It backs away from the subject, and stops short of a wall."""
    back, clear = axes_of(azimuth, elevation)[2], 0.3 * distance
    face, reach, _, _ = renderer.caster.cast(subject + back * clear, back[None])
    distance = distance if face[0] < 0 else min(distance, clear + 0.9 * float(reach[0]))
    return Camera(subject + back * distance, azimuth, elevation, FIELD)
