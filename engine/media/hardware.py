"""Decoding on a graphics processor, where PyAV was built for one that is there."""

from collections.abc import Iterator

import av
from av.codec.hwaccel import HWAccel

_failed = set[tuple[str, str]]()  # codecs and devices. Asking for one that is not there can take a while.


def devices_for(codec: av.Codec) -> Iterator[HWAccel]:
    """Going on to the next says that one did not work, and it is not offered again."""
    for config in codec.hardware_configs:
        if config.is_supported and (key := (codec.name, config.device_type.name)) not in _failed:
            yield HWAccel(config.device_type)
            _failed.add(key)
