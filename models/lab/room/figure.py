"""One clothed person's body, standing: MakeHuman's mesh in a size, a skin, a shirt and a haircut."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.room.space import Mesh, cross, frame, normals, triangles
from models.lab.sprites import furniture, hands, paint, printed_things
from vision.images.geometry import Picture, Points

FIGURES = Path(__file__).with_name("figures.npz")
FINGERS = ("index", "middle", "ring", "pinky")
SIDES = {-1: "l", 1: "r"}


@cache
def _baked() -> dict[str, Points]:
    with np.load(FIGURES) as stored:
        return dict(stored)


class Figure:
    def __init__(self, rng: Generator, child: bool, darkness: float) -> None:
        baked = _baked()
        mix = np.concatenate([rng.dirichlet([0.5] * 4), rng.dirichlet([0.5] * 2)])
        young = rng.uniform(0.5, 1) * child
        mix *= np.repeat([1 - young, young], [4, 2])
        size = rng.uniform(0.94, 1.04) * np.array([rng.uniform(0.95, 1.08), rng.uniform(0.95, 1.15), 1])
        self.bone = {str(name): index for index, name in enumerate(baked["names"])}
        self.parents = baked["parents"]
        self.heads, self.tails = np.tensordot(mix, baked["joints"], 1).swapaxes(0, 1) * size
        self._points = np.tensordot(mix, baked["shapes"], 1) / 10_000 * size
        self._faces = {part: triangles(baked[part]) for part in ("skin", "clothes", "hair", "eyes")}
        self._normals = normals(self._points, np.concatenate(list(self._faces.values())))
        self._bones, self._weights = baked["bones"], baked["weights"] / baked["weights"].sum(axis=1)[:, None]
        self.palms = {side: self._palm(side) for side in SIDES}
        """Each hand's own axes, standing: y toward the fingers, z out of its back."""
        self.hand_length = float(np.linalg.norm(self.tails[self.bone["middle_03_r"]] - self.at("hand_r")))
        self._side = sum(
            side * self._share(*FINGERS, "thumb", "hand", end=end) for side, end in SIDES.items()
        )
        self.meshes = self._dress(rng, darkness)

    def at(self, bone: str) -> Points:
        return np.asarray(self.heads[self.bone[bone]])

    def _palm(self, side: int) -> Points:
        wrist, index, middle, pinky = (
            self.at(f"{name}_{SIDES[side]}") for name in ("hand", "index_01", "middle_01", "pinky_01")
        )
        return frame(middle - wrist, cross(side * (pinky - index), middle - wrist))

    def _share(self, *starts: str, end: str = "") -> Points:
        """How much of each point belongs to the bones with such names."""
        chosen = np.array([name.startswith(starts) and name.endswith(end) for name in self.bone])
        return np.asarray((chosen[self._bones] * self._weights).sum(axis=1))

    def _mesh(self, points: Points, faces: Points, texture: Picture, tint: Points, gloss: float) -> Mesh:
        used, inverse = np.unique(faces, return_inverse=True)
        uv = (points[:, [0, 2]] + points[:, 1:2] * (0.5, 0.15)) * 1.6
        rigged = self._bones[used], self._weights[used], np.asarray(self._side)[used]
        return Mesh(points[used], inverse.reshape(-1, 3), uv[used], texture, gloss, tint[used], *rigged)

    def _dress(self, rng: Generator, darkness: float) -> list[Mesh]:
        points, faces, ones = self._points, self._faces, np.ones_like(self._points)
        wrist = self.at("hand_r")
        to_wrist = (
            np.linalg.norm(np.c_[np.abs(points[:, 0]), points[:, 1:]] - wrist, axis=1) / self.hand_length
        )
        cuff = paint.pick(rng, [0.1, 0.15, 0.25, rng.uniform(0.4, 1.2), 1.7, 1.9])
        on_arm = self._share("upperarm", "lowerarm", "hand")
        bare = (on_arm > 0.5) & (to_wrist < cuff)
        skin = faces["skin"][
            ((on_arm < 0.3) | (to_wrist < cuff + 0.35) | (np.abs(self._side) > 0.1))[faces["skin"]].all(
                axis=1
            )
        ]
        folds = np.sin(points @ rng.normal(0, 45, (3, 4))).sum(axis=1, keepdims=True)
        loose = points + self._normals * rng.uniform(0.003, 0.018) * (1 + 0.2 * folds)
        clothes = faces["clothes"][~bare[faces["clothes"]].all(axis=1)]
        legs = points[clothes, 2].mean(axis=1) < self.at("pelvis")[2] + 0.04
        legs &= on_arm[clothes].max(axis=1) < 0.3
        jeans = paint.pick(
            rng, [paint.hsv(0.61, rng.uniform(0.2, 0.7), rng.uniform(0.1, 0.6)), paint.any_colour(rng)]
        )
        tone = np.array(hands.skin_tone(rng, darkness)) / 255
        pores = 235 + 7 * paint.clouds(rng, (256, 256), 50, 50) + 5 * paint.clouds(rng, (256, 256), 160, 160)
        fur = paint.hsv(rng.uniform(0.03, 0.12), rng.uniform(0.1, 0.7), rng.uniform(0.2, 0.9) ** 2)
        scalp = self._scalp(rng)
        head = points + self._normals * scalp * rng.uniform(0.004, 0.025) * (1 + 0.12 * folds)
        tint = self._skin_tint(rng, tone) * (1 - scalp) + scalp * np.array(fur) / 255 * (1 + 0.1 * folds)
        meshes = [
            self._mesh(
                head,
                skin,
                cv2.merge([pores.clip(0, 255).astype(np.uint8)] * 3),
                tint,
                rng.uniform(0.02, 0.15),
            ),
            self._mesh(points, faces["eyes"], paint.flat((2, 2), (70, 70, 80)), ones, 0.4),
            self._mesh(loose, clothes[~legs], _shirt(rng), ones * (1 + 0.03 * folds), 0.01),
            self._mesh(loose, clothes[legs], furniture.cloth(rng, (64, 64), jeans), ones, 0.01),
        ]
        if rng.random() < 0.35:
            long = faces["hair"][
                points[faces["hair"], 2].min(axis=1) > self.at("neck_01")[2] - rng.uniform(0, 0.2)
            ]
            long = long[points[long, 1].max(axis=1) < self.at("head")[1] + 0.07]
            strands = np.rot90(furniture.wood(rng, (128, 128), fur)).copy()
            meshes.append(self._mesh(points + self._normals * 0.008, long, strands, ones, 0.1))
        return meshes

    def _scalp(self, rng: Generator) -> Points:
        eye = self._points[self._faces["eyes"]].mean(axis=(0, 1))
        _, ahead, up = (self._points - eye).T
        line = np.interp(ahead, [-0.13, -0.08, -0.03], [-0.07, 0.015, rng.uniform(0.03, 0.06)])
        return np.asarray((np.clip((up - line) / 0.012, 0, 1) * (self._share("head") > 0.5))[:, None])

    def _skin_tint(self, rng: Generator, tone: Points) -> Points:
        """With paler palms and nails, and redder knuckles."""
        tint, pale = np.tile(tone, (len(self._points), 1)), 0.55 * tone + 0.45 * np.array([0.62, 0.67, 0.9])
        for side, end in SIDES.items():
            back = self._normals @ self.palms[side][:, 2]
            light = np.clip(-1.5 * back, 0, 1) * (side * self._side > 0.5)
            for finger in (*FINGERS, "thumb"):
                tip = self.tails[self.bone[f"{finger}_03_{end}"]]
                light[(np.linalg.norm(self._points - tip, axis=1) < 0.014) & (back > 0.5)] = 1.3
                for joint in "12":
                    gap = np.linalg.norm(self._points - self.at(f"{finger}_0{joint}_{end}"), axis=1)
                    tint *= 1 - np.exp(-((gap / 0.013) ** 2))[:, None] * np.array(
                        [0.2, 0.22, 0.1]
                    ) * rng.uniform(0, 2)
            tint += light[:, None] * (pale - tone)
        return np.asarray(tint)


def _shirt(rng: Generator) -> Picture:
    kind, size = rng.random(), (128, 128)
    if kind < 0.15:
        return printed_things.checked_cloth(rng, size)
    shirt = furniture.cloth(rng, size, paint.any_colour(rng))
    if kind < 0.4:
        pitch = int(rng.integers(6, 30))
        shirt[np.arange(128) % pitch < pitch * rng.uniform(0.2, 0.5)] = paint.any_colour(rng)
    elif kind < 0.55:
        paint.doodle(rng, shirt, [paint.any_colour(rng), paint.paper_colour(rng)], 12)
    return shirt
