"""One detector in training: its optimisers, its running average, and what it does with a batch."""

from typing import Any

import torch

from models.training import network
from models.training.loss import Batch, Loss
from models.training.optimiser import Muon, has_bf16


class Learner:
    def __init__(self, model: Any, device: torch.device) -> None:
        self._device = device
        self._model = model = model.to(device, memory_format=torch.channels_last)
        frozen = network.FROZEN if network.has_trunk(model) else 0
        model.requires_grad_(True).model[:frozen].requires_grad_(False)
        model.model[-1].dfl.requires_grad_(False)
        self.average = network.ultralytics.utils.torch_utils.ModelEMA(model, decay=0.995, tau=300)
        self._steppers = _optimisers(model)
        self.parts = [model, self.average.ema, *self._steppers]
        """All that a run needs to go on."""
        model.train().model[:frozen].eval()
        self._loss = Loss(model)

    def learn(self, batch: Batch, pace: float) -> torch.Tensor:
        """One step, at that share of the peak learning rate. Gives the losses."""
        pictures = batch["img"].permute(0, 3, 1, 2) / 255
        with torch.autocast(self._device.type, torch.bfloat16, has_bf16(self._device)):
            guess = self._model(pictures)
        exact = {key: guess[key].float() for key in ("boxes", "scores", "kpts")}
        losses = self._loss(guess | exact, batch)
        losses.sum().backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), 30)
        for stepper in self._steppers:
            for group in stepper.param_groups:
                group["lr"] = pace * group["peak"]
            stepper.step()
            stepper.zero_grad()
        self.average.update(self._model)
        return losses.detach()


def _optimisers(model: Any) -> list[torch.optim.Optimizer]:
    pretrained = network.PRETRAINED if network.has_trunk(model) else 0
    old = {id(weight) for weight in model.model[:pretrained].parameters()}
    learning = [(name, weight) for name, weight in model.named_parameters() if weight.requires_grad]
    # Depthwise filters and the head's last layers are no matrices that gain from being orthogonal.
    hidden = [weight for name, weight in learning if name.endswith("conv.weight") and weight.shape[1] > 1]
    rest = [weight for _, weight in learning if not any(weight is other for other in hidden)]

    def groups(weights: list[Any], pretrained: float, new: float) -> list[dict[str, Any]]:
        return [
            {"params": [weight for weight in weights if id(weight) in old], "peak": pretrained},
            {"params": [weight for weight in weights if id(weight) not in old], "peak": new},
        ]

    return [Muon(groups(hidden, 0.004, 0.02)), torch.optim.AdamW(groups(rest, 0.001, 0.003), weight_decay=0)]
