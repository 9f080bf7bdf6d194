"""All that it takes to add a stream: whether a small lamp in the picture's corner is lit."""

import numpy as np

from shotseek.engine.streams.stream import Rate, Share, Source, Stream


def brightness(samples):
    return np.array([sample.picture[:8, :8].mean() / 64 for sample in samples]).reshape(-1, 1)


LAMP = Stream(
    name="lamp",
    version=1,
    source=Source.PICTURES,
    rate=Rate.STEP,
    shape=(1,),
    compute=lambda material: brightness(material.piece.samples),
    shares=(Share("lamp", 0.1, "whether the lamp is lit"),),
)
