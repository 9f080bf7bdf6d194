"""The demo's scene descriptions, read from resources/demo.toml, which explains each field."""

import hashlib
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import accumulate


@dataclass(frozen=True)
class Light:
    zenith: str
    horizon: str
    cloud: str
    cloud_shade: str
    tint: str
    clouds: int
    shadow: float
    sun: str | None = None
    sun_height: float = 0.0
    lamps: bool = False


@dataclass(frozen=True)
class Scene:
    kind: str
    light: Light
    seed: int
    seconds: float
    size: float
    colours: tuple[str, str]
    camera: str = "locked"
    horizon: float = 230.0
    speed: float = 1.0
    moment: float = 0.45
    leftward: bool = False
    example: bool = False


@dataclass(frozen=True)
class Reel:
    name: str
    width: int
    height: int
    rate: int
    scenes: tuple[Scene, ...]

    @property
    def file_name(self) -> str:
        return f"{self.name}.mp4"

    def frames_in(self, scene: Scene) -> int:
        return round(scene.seconds * self.rate)

    def ends(self) -> list[float]:
        """In seconds, where each scene gives way to the next."""
        return [frames / self.rate for frames in accumulate(map(self.frames_in, self.scenes))]

    def scene_at(self, seconds: float) -> Scene | None:
        return next((scene for scene, end in zip(self.scenes, self.ends(), strict=True) if seconds < end), None)


def _source() -> bytes:
    return files("shotseek.resources").joinpath("demo.toml").read_bytes()


def script_digest() -> str:
    return hashlib.blake2b(_source(), digest_size=4).hexdigest()


@cache
def load_reels() -> tuple[Reel, ...]:
    script = tomllib.loads(_source().decode())
    lights = {name: Light(**fields) for name, fields in script["lights"].items()}
    reels = []
    for reel in script["reels"]:
        scenes = tuple(
            Scene(**scene | {"light": lights[scene["light"]], "colours": tuple(script["colours"][scene["colours"]])})
            for scene in reel["scenes"]
        )
        reels.append(Reel(**reel | {"scenes": scenes}))
    return tuple(reels)
