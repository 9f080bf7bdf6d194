"""From a scene's description to its frames."""

from collections.abc import Iterator

import numpy as np

from shotseek.engine.demo.kinds import KINDS
from shotseek.engine.demo.script import Reel, Scene
from shotseek.engine.demo.sky import paint_sky
from shotseek.engine.demo.stage import HORIZON_PARALLAX, LANE, Camera, Placed, cover, overlay

_SKY_PARALLAX = 0.15


def scene_frames(reel: Reel, scene: Scene) -> Iterator[np.ndarray]:
    """Each is (height, width, 4) uint8: RGB, and a channel that means nothing."""
    kind, random = KINDS[scene.kind], np.random.default_rng(scene.seed)
    sky = paint_sky(scene, random, hills=kind.place.hills)
    ground = Placed(kind.place.paint_ground(scene, random), y=scene.horizon)
    skyline = Placed(kind.place.paint_skyline(scene, random), y=scene.horizon)
    action = kind.action(scene, random)
    camera = Camera(scene, reel.width, reel.height, random)
    lean = (1 - HORIZON_PARALLAX) / LANE  # flat ground's parallax grows evenly down the picture

    def scenery(seconds: float) -> np.ndarray:
        frame = np.empty((reel.height, reel.width, 4), np.uint8)
        view = camera.view(seconds, HORIZON_PARALLAX)
        horizon = round((view @ (0, scene.horizon, 1))[1])
        cover(frame, sky, camera.view(seconds, _SKY_PARALLAX) @ sky.to_stage, range(horizon))
        ground_view = camera.view(seconds, HORIZON_PARALLAX - lean * scene.horizon, lean)
        cover(frame, ground.sprite, ground_view @ ground.to_stage(), range(horizon, reel.height))
        overlay(frame, skyline, view)
        return frame

    still = scenery(0) if scene.camera == "locked" else None
    for number in range(reel.frames_in(scene)):
        seconds = number / reel.rate
        frame = scenery(seconds) if still is None else still.copy()
        view = camera.view(seconds, 1)
        for placed in action(seconds):
            overlay(frame, placed, view)
        yield frame
