"""Files that other programs write: tables, subtitles, shot lists, topics and judgements."""
