"""What is in the picture: the embeddings that a library's image model gives its keyframes."""

from shotseek.engine.streams.stream import Rate, Share, Source, Stream

STREAM = Stream(
    name="appearance",
    version=1,
    source=Source.NETWORK,
    rate=Rate.KEYFRAME,
    shape=(-1,),  # the model decides
    stored_as="embeddings",
    shares=(Share("appearance", 0.5, "what is in the picture: the neural extra", in_takes=0.45),),
    of_looks=True,
    incidental=True,
)
