"""Times reading a shot list for files that all share one name, as on camera cards, and for distinct names."""

import argparse
import tempfile
import time
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

from shotseek.engine.formats.reading.shot_lists import read_shot_list
from shotseek.engine.library.records import SourceFile, Track, Video

TRACK = Track(Fraction(1, 25), 0, 250, 1920, 1080)
ROOTS = {"this computer's paths": "/footage/", "another computer's": "E:/rushes/", "relative paths": ""}
REPEATS = 5


def seconds(names, root):
    """The least of a few readings. Only the videos' records are needed, so none is indexed."""
    videos = {id: Video(id, SourceFile(Path("/footage", name), "", 0, 0), TRACK) for id, name in enumerate(names)}
    times = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "shots.csv")
        path.write_text("video,start,end\n" + "".join(f"{root}{name},0,4\n{root}{name},4,10\n" for name in names))
        for _ in range(REPEATS):
            start = time.process_time()
            cuts = read_shot_list(path, SimpleNamespace(videos=videos, footage=videos), None)
            times.append(time.process_time() - start)
            if list(cuts.values()) != [[100]] * len(names):
                raise SystemExit("The list was misread.")
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=3000)
    cards = range(parser.parse_args().files)
    for title, root in ROOTS.items():
        shared = seconds([f"card{card}/M4ROOT/CLIP/C0001.MP4" for card in cards], root)
        distinct = seconds([f"card{card}/M4ROOT/CLIP/C{card:04}.MP4" for card in cards], root)
        print(
            f"{title}: {shared:.2f} s for one name, {distinct:.2f} s for distinct names, ratio {shared / distinct:.2f}"
        )


if __name__ == "__main__":
    main()
