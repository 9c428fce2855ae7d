"""`mothguard fine-tune`."""

import importlib.util
from argparse import Namespace
from collections.abc import Iterator

from models import WEIGHTS
from referee.errors import InputError
from vision.decks.reference_pictures import cut_out_references
from vision.networks.detector import Detector
from vision.sources.open_source import Frame, Recording
from web.commands.output import complain
from web.commands.progress import progress
from web.storage.recordings import TABLE, VIDEO
from web.storage.table_file import read_table

GENTLY = 0.05
"""Of the full learning rate: these few scenes should not undo what it learnt from real photos."""


def run(options: Namespace) -> int:
    if not all(map(importlib.util.find_spec, ("models.lab", "torch", "onnx"))):
        raise InputError(
            "Fine-tuning needs a copy of Mothguard's source, and PyTorch. "
            "In that copy, run: python run.py setup, and then: python run.py fine-tune"
        )
    from models.lab import teachers
    from models.lab.datasets.family_video import PARTS, OwnTable

    folder = options.video if options.video.is_dir() else None
    if not (folder or options.table):
        raise InputError("A video needs its table file. Name it with --table.")
    table, video = (
        read_table(options.table or options.video / TABLE),
        Recording(folder / VIDEO if folder else options.video),
    )
    if table.layout is None or not 1 <= options.steps <= 100_000:
        raise InputError("Fine-tuning needs a table file with a [camera], and --steps from 1 to 100000.")
    if options.out.resolve() == WEIGHTS.parent.resolve():
        raise InputError("That would replace the shipped weights. Name another folder with --out.")
    options.out.mkdir(parents=True, exist_ok=True)
    detector, taught = Detector(WEIGHTS), teachers.READY.exists()
    if not taught:
        complain("It learns more hands with the teachers. To install them: python -m models.lab.teachers")
    references = cut_out_references(table.deck, detector)
    scenes = OwnTable(_spread_over(video, PARTS), table.layout, references, detector, taught)

    from models.lab.training import detector as train
    from models.lab.training import network

    weights = train.train(
        network.load(WEIGHTS.with_suffix(".pt")), scenes.scene, options.out, options.steps, gently=GENTLY
    )
    print(f"Compare it with the shipped detector on another video, and then play with: --weights {weights}")
    return 0


def _spread_over(video: Recording, parts: int) -> Iterator[Frame]:
    every, due = max((video.seconds or 600) / parts, 0.5), 0.0
    with progress(video.seconds, "s of video") as bar:
        for frame in video.frames():
            if frame.t >= due and due < every * parts:
                due += every
                bar.update(int(frame.t) - bar.n)
                yield frame
