"""What is going on: the embeddings that a library's video model gives windows of a few seconds."""

from shotseek.engine.streams.stream import Rate, Share, Source, Stream

STREAM = Stream(
    name="activity",
    version=1,
    source=Source.NETWORK,
    rate=Rate.WINDOW,
    shape=(-1,),  # the model decides
    shares=(Share("activity", 0.7, "what is going on: the neural extra's video model", in_takes=0.2, untested=0.4),),
    of_looks=True,
    incidental=True,
)
