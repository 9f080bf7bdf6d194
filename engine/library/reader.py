"""One way to read any stream."""

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embedding_rows import EmbeddingRows
from shotseek.engine.library.networks import IMAGE, VIDEO
from shotseek.engine.library.rows import Rows
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.library.timed_rows import TimedRows
from shotseek.engine.streams import activity, appearance
from shotseek.engine.streams.stream import Source, Stream

NETWORKS = {appearance.STREAM.name: IMAGE, activity.STREAM.name: VIDEO}


def read_stream(catalogue: Catalogue, stream: Stream) -> Rows | None:
    """None where its network is not in use."""
    if stream.source is Source.NETWORK:
        return EmbeddingRows.in_use(catalogue, NETWORKS[stream.name])
    return StepRows.of(catalogue, stream) if stream.rate.stride else TimedRows.of(catalogue, stream)
