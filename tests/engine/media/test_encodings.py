import pytest

from shotseek.engine.errors import ShotseekError
from shotseek.engine.media.text import read_text


@pytest.mark.parametrize(
    ("encoding", "words", "plain_rows"),
    [
        ("utf-8", "Télé", 3),
        ("utf-8", "👩\u200d🔬 ✅", 3),
        ("utf-8", "Łódź", 30_000),
        ("utf-8-sig", "Télé", 3),
        ("utf-16", "Télé", 3),
        ("cp1252", "Fähre", 3),
        ("cp1252", "forêt", 30_000),
        ("cp1251", "Сегодня в городе хорошая погода", 3),
    ],
)
def test_a_few_letters_among_plain_text_are_read_rightly(tmp_path, encoding, words, plain_rows):
    text = "video,source\r\n" + "clip.mp4,News\r\n" * plain_rows + f"last.mp4,{words}\r\n"
    (path := tmp_path / "table.csv").write_bytes(text.encode(encoding))
    assert read_text(path).endswith(f"last.mp4,{words}\r\n") and read_text(path).startswith("video")


def test_a_video_is_not_text(tmp_path):
    (path := tmp_path / "table.csv").write_bytes(bytes(range(256)) * 4)
    with pytest.raises(ShotseekError, match="not a text file"):
        read_text(path)
