"""Cuts hands and heads out of the photos, and finds which way each hand points. All is model-labelled.

MediaPipe brings its own OpenCV and an old numpy, so this runs in the teachers' environment:
see models/README.md.
"""

import argparse
import csv
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import cv2
import mediapipe
import numpy as np
from numpy.typing import NDArray

from models.lab.datasets.hand_joints import skeleton

Array = NDArray[Any]
SIDE = 176


def cut_hand(picture: Array, joints: Array) -> Array | None:
    """A sprite with the fingers up: GrabCut, seeded by the joints. None if the outline looks wrong."""
    across, down = joints[9] - joints[0]
    middle = (joints.min(axis=0) + joints.max(axis=0)) / 2
    scale = 0.4 * SIDE / np.linalg.norm(joints - middle, axis=1).max()
    turn = cv2.getRotationMatrix2D(middle.tolist(), float(np.degrees(np.arctan2(across, -down))), scale)
    turn[:, 2] += SIDE / 2 - middle
    smooth = cv2.GaussianBlur(picture, (0, 0), max(0.1, 0.35 / scale))
    upright = cv2.warpAffine(smooth, turn, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
    joints = joints @ turn[:, :2].T + turn[:, 2]
    finger = np.linalg.norm(joints[9] - joints[0]) * 0.22
    bones, likely, reach = (skeleton(joints, it, (SIDE, SIDE)) for it in (2, finger, finger * 2.6))
    mask = np.select([bones, likely, reach], [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD])
    mask = mask.astype(np.uint8)
    cv2.grabCut(upright, mask, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 1, cv2.GC_INIT_WITH_MASK)
    hand = cv2.medianBlur(mask & 1, 3) > 0
    if hand[likely].mean() < 0.93 or hand[reach & ~likely].mean() > 0.42:
        return None
    return sprite(upright, hand.astype(np.uint8) * 255)


def cut_head(picture: Array, person: Array, face: Array, hands: list[list[float]]) -> Array | None:
    """A sprite of the head and neck around `face` (x, y, width, height), unless a hand is in it."""
    x, y, width, height = face
    x0, y0, x1, y1 = x - 0.25 * width, y - 0.55 * height, x + 1.25 * width, y + 1.4 * height
    if any(min(x1, box[2]) > max(x0, box[0]) and min(y1, box[3]) > max(y0, box[1]) for box in hands):
        return None
    part = np.s_[max(0, int(y0)) : int(y1), max(0, int(x0)) : int(x1)]
    alpha = (np.clip(person[part] * 3 - 1, 0, 1) * 255).astype(np.uint8)
    return sprite(picture[part], alpha) if alpha.mean() > 100 else None


def sprite(picture: Array, alpha: Array) -> Array:
    x, y, width, height = cv2.boundingRect(alpha)
    return np.dstack([picture, cv2.blur(alpha, (3, 3))])[y : y + height, x : x + width]


def read_boxes(folder: Path) -> dict[str, list[list[float]]]:
    boxes = defaultdict(list)
    with (folder / "boxes.csv").open(newline="") as rows:
        for row in csv.DictReader(rows):
            boxes[row["image"]].append([float(row[key]) for key in ("x0", "y0", "x1", "y1")])
    return boxes


def wrist_and_knuckle(hands: Any, picture: Array, box: list[float]) -> list[list[float]] | None:
    """Of the hand in `box`, which is shown alone, as MediaPipe misses a small one."""
    (x, y), side = np.reshape(box, (2, 2)).mean(axis=0), 2.4 * max(box[2] - box[0], box[3] - box[1], 1)
    near = cv2.getRectSubPix(picture, (round(side), round(side)), (x, y))
    for hand in hands.process(cv2.cvtColor(near, cv2.COLOR_BGR2RGB)).multi_hand_landmarks or []:
        joints = np.array([(joint.x, joint.y) for joint in hand.landmark]) - 0.5
        if np.abs(joints.mean(axis=0)).max() < 0.1:
            return list((joints[[0, 9]] * side + (x, y)).round(1).tolist())
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="the folder that holds hands-close")
    parser.add_argument("--out", type=Path, default=Path("runs/cut-outs"))
    options = parser.parse_args()
    boxes = read_boxes(options.photos / "hands-close")
    options.out.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    hands = mediapipe.solutions.hands.Hands(static_image_mode=True, max_num_hands=1)
    faces = mediapipe.solutions.face_detection.FaceDetection(0.7)
    people = mediapipe.solutions.selfie_segmentation.SelfieSegmentation()
    for path in sorted((options.photos / "hands-close" / "images").iterdir()):
        picture = np.asarray(cv2.imread(str(path)))
        rgb, size = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), np.array(picture.shape[1::-1])
        cuts = {}
        # The s* photos are nearly all of one man: they give heads, and the others hands.
        if path.name.startswith("s"):
            for face in faces.process(rgb).detections or []:
                at = face.location_data.relative_bounding_box
                box = np.array([at.xmin, at.ymin, at.width, at.height]) * np.tile(size, 2)
                cuts["head"] = cut_head(picture, people.process(rgb).segmentation_mask, box, boxes[path.name])
        else:
            for hand in hands.process(rgb).multi_hand_landmarks or []:
                joints = np.array([(joint.x, joint.y) for joint in hand.landmark])
                cuts["hand"] = (
                    cut_hand(picture, joints * size) if 0 < joints.min() < joints.max() < 1 else None
                )
        for kind, cut in cuts.items():
            if cut is not None:
                cv2.imwrite(str(options.out / f"{kind}-{path.stem}.png"), cut)
    wrists = {}
    for folder in options.photos.glob("hands-*"):
        for name, found in read_boxes(folder).items():
            picture = np.asarray(cv2.imread(str(folder / "images" / name)))
            wrists[name] = [it for box in found if (it := wrist_and_knuckle(hands, picture, box))]
    (options.out / "wrists.json").write_text(json.dumps(wrists))


if __name__ == "__main__":
    main()
