"""The detector: a YOLO neck and pose head on the first three stages of an ImageNet ResNet-18."""

from pathlib import Path
from typing import Any

import torch
from torch import nn

from vision.networks.ultralytics_loader import import_ultralytics

ultralytics = import_ultralytics()
layers = ultralytics.nn.modules

BACKBONE = "timm/resnet18.a1_in1k"
IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
"""The mean and the spread of its red, green and blue."""
FROZEN, PRETRAINED = 2, 3
"""The layers below these indices are left as they are, and start from ImageNet."""

# The first three layers stand in for the ResNet stages, which ultralytics' parser has no name for.
PLAN = {
    "nc": 3,
    "kpt_shape": [7, 3],
    "backbone": [
        [-1, 1, "Conv", [64, 5, 4]],
        [-1, 1, "Conv", [128, 3, 2]],
        [-1, 1, "Conv", [256, 3, 2]],
        [-1, 1, "Conv", [128, 3, 2]],
        [-1, 1, "C2f", [128, True]],
        [-1, 1, "SPPF", [128, 5]],
    ],
    "head": [
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 2], 1, "Concat", [1]],
        [-1, 1, "C2f", [128]],
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 1], 1, "Concat", [1]],
        [-1, 1, "C2f", [64]],
        [-1, 1, "Conv", [64, 3, 2]],
        [[-1, 8], 1, "Concat", [1]],
        [-1, 1, "C2f", [96]],
        [-1, 1, "Conv", [96, 3, 2]],
        [[-1, 5], 1, "Concat", [1]],
        [-1, 1, "C2f", [128]],
        [[11, 14, 17], 1, "Pose", ["nc", "kpt_shape"]],
    ],
}


def build_from_scratch() -> Any:
    """The stock YOLO11n pose model with random weights, which the pretrained trunk has to beat."""
    model = ultralytics.nn.tasks.PoseModel("yolo11n-pose.yaml", nc=3, data_kpt_shape=(7, 3), verbose=False)
    return _trainable(model)


def build() -> Any:
    """The network with its backbone's ImageNet weights, which are fetched from huggingface.co."""
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    model = ultralytics.nn.tasks.PoseModel(PLAN, verbose=False)
    for index, stage in enumerate(_stages(load_file(hf_hub_download(BACKBONE, "model.safetensors")))):
        for attribute in ("i", "f", "type", "np"):
            setattr(stage, attribute, getattr(model.model[index], attribute))
        model.model[index] = stage
    # The stock branches are sized for 80 classes' boxes; here the corners are the hard part.
    head = model.model[-1]
    for level, channels in enumerate((64, 96, 128)):
        head.cv2[level] = _branch(channels, 40, 4 * head.reg_max)
        head.cv4[level] = _branch(channels, 48, head.nk)
    head.bias_init()
    # Unlike SiLU, ReLU costs nothing in 8 bits.
    for module in model.modules():
        if isinstance(getattr(module, "act", None), nn.SiLU):
            module.act = nn.ReLU(inplace=True)
    return _trainable(model)


def load(*checkpoints: Path) -> Any:
    """Of several, the mean. That works only for runs that set out from the same weights."""
    models = [ultralytics.YOLO(it).model.float() for it in checkpoints]
    for mean, *others in zip(*(it.state_dict().values() for it in models), strict=True):
        mean.copy_(sum(others, mean) / len(models))
    return _trainable(models[0])


def has_trunk(model: Any) -> bool:
    return isinstance(model.model[0], nn.Sequential)


def _trainable(model: Any) -> Any:
    model.names = {0: "card", 1: "hand", 2: "fan"}
    model.args = ultralytics.cfg.get_cfg()
    for module in model.modules():
        if isinstance(module, nn.BatchNorm2d):
            module.momentum = 0.05
    return model


def _branch(inputs: int, width: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        layers.Conv(inputs, width, 3), layers.Conv(width, width, 3), nn.Conv2d(width, outputs, 1)
    )


def _stages(weights: dict[str, torch.Tensor]) -> list[nn.Sequential]:
    def conv(name: str, norm: str, stride: int, relu: bool) -> Any:
        outputs, inputs, size, _ = weights[f"{name}.weight"].shape
        layer = layers.Conv(inputs, outputs, size, stride, act=nn.ReLU(inplace=True) if relu else False)
        layer.conv.weight.data.copy_(weights[f"{name}.weight"])
        layer.bn.load_state_dict({key: weights[f"{norm}.{key}"] for key in layer.bn.state_dict()})
        return layer

    def block(name: str, stride: int = 1) -> Any:
        made = layers.block.ResNetBlock(1, 1, e=1)
        made.cv1 = conv(f"{name}.conv1", f"{name}.bn1", stride, True)
        made.cv2 = conv(f"{name}.conv2", f"{name}.bn2", 1, False)
        made.cv3 = nn.Identity()
        if stride > 1:
            made.shortcut = conv(f"{name}.downsample.0", f"{name}.downsample.1", stride, False)
        return made

    imagenet = nn.BatchNorm2d(3, affine=False)
    mean, spread = map(torch.tensor, IMAGENET)
    imagenet.running_mean, imagenet.running_var = mean, spread**2
    stem = imagenet, conv("conv1", "bn1", 2, True), nn.MaxPool2d(3, 2, 1)
    return [
        nn.Sequential(*stem, block("layer1.0"), block("layer1.1")),
        nn.Sequential(block("layer2.0", 2), block("layer2.1")),
        nn.Sequential(block("layer3.0", 2), block("layer3.1")),
    ]
