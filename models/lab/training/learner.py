"""One detector in training: its optimisers, its running average, and what it does with a batch."""

from typing import Any

import torch
from torch import nn

from models.lab.training import network
from models.lab.training.loss import Batch, Loss
from models.lab.training.optimiser import Muon, has_bf16
from models.lab.training.teacher import Describer, Imitation

TRUNK_RATES, NEW_RATES = [(0.0012, 0.0004), (0.0025, 0.0007), (0.005, 0.001)], (0.02, 0.003)
"""The peak learning rates of filters and of all else. The first stages have the least to unlearn."""


class Learner:
    def __init__(
        self, model: Any, device: torch.device, thaw: bool = False, teacher: Describer | None = None
    ) -> None:
        """With `thaw` the whole trunk learns."""
        self._device = device
        self._model = model = model.to(device, memory_format=torch.channels_last)
        frozen = network.FROZEN if network.has_trunk(model) and not thaw else 0
        model.requires_grad_(True).model[:frozen].requires_grad_(False)
        model.model[-1].dfl.requires_grad_(False)
        self.average = network.ultralytics.utils.torch_utils.ModelEMA(model, decay=0.995, tau=300)
        self._imitations = [Imitation(model, teacher).to(device)] if teacher else []
        self._steppers = _optimisers(model, *self._imitations)
        self.parts = [model, self.average.ema, *self._steppers, *self._imitations]
        """All that a run needs to go on."""
        model.train().model[:frozen].eval()
        if network.has_trunk(model):
            model.model[0][0].eval()  # it holds ImageNet's mean colour
        self._loss = Loss(model)

    def learn(self, batch: Batch, pace: float) -> torch.Tensor:
        """One step, at that share of the peak learning rate. Gives the losses."""
        pictures = batch["img"].permute(0, 3, 1, 2) / 255
        with torch.autocast(self._device.type, torch.bfloat16, has_bf16(self._device)):
            guess = self._model(pictures)
            taught = [imitation(pictures)[None] for imitation in self._imitations]
        exact = {key: guess[key].float() for key in ("boxes", "scores", "kpts")}
        losses = torch.cat([self._loss(guess | exact, batch), *taught])
        losses.sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self._model.parameters(), 30)
        for stepper in self._steppers:
            for group in stepper.param_groups:
                group["lr"] = pace * group["peak"]
            stepper.step()
            stepper.zero_grad()
        self.average.update(self._model)
        return losses.detach()


def _optimisers(model: Any, *others: nn.Module) -> list[torch.optim.Optimizer]:
    pretrained = network.PRETRAINED if network.has_trunk(model) else 0
    parts = [*zip(model.model[:pretrained], TRUNK_RATES, strict=False)]
    parts += [(part, NEW_RATES) for part in (model.model[pretrained:], *others)]
    filters, rest = [], []
    for part, (of_filters, of_rest) in parts:
        learning = [(name, weight) for name, weight in part.named_parameters() if weight.requires_grad]
        # Depthwise filters and the head's last layers are no matrices that gain from being orthogonal.
        hidden = [weight for name, weight in learning if name.endswith("conv.weight") and weight.shape[1] > 1]
        plain = [weight for _, weight in learning if not any(weight is other for other in hidden)]
        filters += [{"params": hidden, "peak": of_filters}] if hidden else []
        rest += [{"params": plain, "peak": of_rest}] if plain else []
    return [Muon(filters), torch.optim.AdamW(rest, weight_decay=0)]
