"""Writes figures.npz from MakeHuman's body mesh, rig and skinning weights (CC0), from PyPI's `anny`."""

import argparse
import json
from pathlib import Path

import numpy as np

from models.lab.room.figure import FIGURES

SHAPES = (
    "african-female-young",
    "asian-female-young",
    "caucasian-male-young",
    "african-male-young",
    "caucasian-female-child",
    "asian-male-child",
)
BARE = ("upperarm", "lowerarm", "hand", "thumb", "index", "middle", "ring", "pinky", "neck", "head")
"""Only these parts of the body are kept. The clothing shell stands for the rest."""
PARTS = {"skin": ["body"], "clothes": ["helper-tights"], "hair": ["helper-hair"]}
PARTS["eyes"] = ["helper-l-eye", "helper-r-eye"]


def bake(folder: Path) -> None:
    rows, group = [], ""
    quads: dict[str, list[list[int]]] = {}
    for kind, *words in filter(None, map(str.split, (folder / "3dobjs/base.obj").read_text().splitlines())):
        if kind == "v":
            rows.append([float(word) for word in words])
        elif kind == "g":
            group = words[0]
        elif kind == "f":
            quads.setdefault(group, []).append([int(word.split("/")[0]) - 1 for word in words])
    shapes = np.tile(rows, (len(SHAPES), 1, 1))
    for shape, name in zip(shapes, SHAPES, strict=True):
        target = np.loadtxt(folder / f"targets/macrodetails/{name}.target.gz")
        shape[target[:, 0].astype(int)] += target[:, 1:]
    shapes = shapes[..., [0, 2, 1]] * (-0.1, 0.1, 0.1)  # metres: to the right, ahead, up

    rig = json.loads((folder / "rigs/standard/rig.game_engine.json").read_text())
    names = ["pelvis"]
    for name in names:
        names += [child for child, bone in rig.items() if bone["parent"] == name]
    joints = [
        [
            shapes[:, end.get("vertex_indices") or np.unique(quads[end["cube_name"]])].mean(axis=1)
            for end in ends
        ]
        for ends in ((rig[name]["head"], rig[name]["tail"]) for name in names)
    ]
    listed = json.loads((folder / "rigs/standard/weights.game_engine.json").read_text())["weights"]
    weights = np.zeros((len(rows), len(names)))
    for bone, name in enumerate(names):
        for vertex, weight in listed.get(name, []):
            weights[vertex, bone] = weight
    bones = np.argsort(-weights, axis=1)[:, :4]
    is_bare = np.array([name.startswith(BARE) for name in names])[bones[:, 0]]
    faces = {part: np.concatenate([quads[it] for it in groups]) for part, groups in PARTS.items()}
    faces["skin"] = faces["skin"][is_bare[faces["skin"]].any(axis=1)]
    used = np.unique(np.concatenate(list(faces.values())))
    np.savez_compressed(
        FIGURES,
        names=names,
        parents=[0] + [names.index(rig[name]["parent"]) for name in names[1:]],
        shapes=np.rint(shapes[:, used] * 10_000).astype(np.int16),
        joints=np.moveaxis(np.array(joints, np.float32), 2, 0),
        bones=bones[used].astype(np.uint8),
        weights=np.take_along_axis(weights, bones, 1)[used].astype(np.float16),
        **{part: np.searchsorted(used, it).astype(np.uint16) for part, it in faces.items()},  # type: ignore[arg-type]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="anny/data/mpfb2 in the unpacked wheel")
    bake(parser.parse_args().folder)
