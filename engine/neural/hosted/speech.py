"""Speech to timed lines of text. Given silence or music, Whisper invents words, so it hears only what has a voice."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor
from transformers.models.whisper.tokenization_whisper import LANGUAGES, TO_LANGUAGE_CODE

from shotseek.engine.errors import ShotseekError
from shotseek.engine.neural.hosted.devices import device, on_one_thread, quick_type
from shotseek.engine.neural.utterances import LONGEST_PASSAGE, RATE, Utterance, Voiced, is_loop, lines_of, passages

_VOICE = {"threshold": 0.4, "min_silence_duration_ms": 300, "speech_pad_ms": 150}
_MARGIN_SECONDS = 0.7  # heard on each side of a passage, since soft first and last words pass for silence
_LEAST_LOG_PROBABILITY = -1.0  # of a passage's mean token
_TOKENS_A_SECOND = 16  # at most; some scripts take three for a letter
_MOST_TOKENS = 440
_MULTILINGUAL_TOKENS = 51_865  # the English-only models have one fewer
_TRIES: tuple[dict[str, Any], ...] = (
    {},
    {"no_repeat_ngram_size": 4, "return_timestamps": True},
)  # the second after a loop


def transcribe(folder: Path, samples: np.ndarray, is_last: bool, language: str = "") -> tuple[list[Utterance], float]:
    """From int16 at RATE. Also gives the seconds dealt with: a passage that may go on is left for the next call."""
    sound, lines = samples / np.float32(1 << 15), list[Utterance]()
    found, done = passages(_voiced(sound)), len(sound) / RATE
    edges = [(each[0][0], each[-1][1]) for each in found]
    for place, (start, end) in enumerate(edges):
        first = max(start - _MARGIN_SECONDS, (edges[place - 1][1] + start) / 2 if place else 0)
        last = min(end + _MARGIN_SECONDS, (edges[place + 1][0] + end) / 2 if edges[place + 1 :] else done)
        if last == done and first > 0 and not is_last:
            return lines, first
        pieces = _heard(folder, sound[round(first * RATE) : round(last * RATE)], language)
        lines += lines_of([(text, first + time) for text, time in pieces], found[place])
    return lines, done


def language_code(folder: Path, language: str) -> str:
    """From its English name, its code, or a tag such as pt-BR. It must be one that the model knows."""
    code = TO_LANGUAGE_CODE.get(language) or re.split("[-_]", language)[0]
    if code not in LANGUAGES:
        raise ShotseekError(
            f'Whisper knows no language "{language[:40]}". Give a name or a code, such as German or de.'
        )
    settings = _loaded(folder)[0].generation_config
    if f"<|{code}|>" not in (settings.lang_to_id if settings.is_multilingual else ["<|en|>"]):
        raise ShotseekError(f"This speech model does not know {LANGUAGES[code].title()}. Choose another.")
    return code


def _voiced(sound: np.ndarray) -> list[Voiced]:
    with on_one_thread():  # more only slow so small a model
        import silero_vad  # here, since importing it leaves torch with one thread

        found = silero_vad.get_speech_timestamps(
            torch.from_numpy(sound), _detector(), max_speech_duration_s=LONGEST_PASSAGE, **_VOICE
        )
    return [(each["start"] / RATE, each["end"] / RATE) for each in found]


@torch.no_grad()
def _heard(folder: Path, sound: np.ndarray, language: str) -> list[tuple[str, float]]:
    """Pieces of words with the times at which they end, or none where the model is only guessing."""
    model, processor = _loaded(folder)
    inputs = processor(sound, sampling_rate=RATE, return_tensors="pt", return_attention_mask=True)
    inputs = inputs.to(model.device, dtype=model.dtype)
    model.set_attn_implementation(
        "sdpa"
    )  # timing the tokens switches to a slower kind, which the encoder does not need
    encoded = model.get_encoder()(inputs.input_features)
    multilingual = model.generation_config.is_multilingual
    for options in _TRIES:
        output = model.generate(
            encoder_outputs=encoded,
            attention_mask=inputs.attention_mask,
            task="transcribe" if multilingual else None,
            language=language if language and multilingual else None,
            max_new_tokens=min(_MOST_TOKENS, round(_TOKENS_A_SECOND * (len(sound) / RATE + 1))),
            return_token_timestamps=True,
            return_dict_in_generate=True,
            output_scores=True,
            force_unique_generate_call=True,
            **options,
        )
        logits = torch.stack([step.flatten() for step in output["scores"]]).float()
        tokens, times = (output[name][0][-len(logits) :] for name in ("sequences", "token_timestamps"))
        pieces = list(_pieces(processor.tokenizer, tokens.tolist(), times.tolist()))
        if not is_loop("".join(text for text, _ in pieces)):
            sureness = -torch.nn.functional.cross_entropy(logits, tokens.to(logits.device))
            return pieces if sureness >= _LEAST_LOG_PROBABILITY else []
    return []


def _pieces(tokenizer: Any, tokens: list[int], times: list[float]) -> Iterator[tuple[str, float]]:
    """A token may be only part of a character."""
    first = 0
    for end, time in enumerate(times, 1):
        text = tokenizer.decode(tokens[first:end], skip_special_tokens=True)
        if not text.endswith("\ufffd"):
            first = end
            if text:
                yield text, time


@cache
def _detector() -> Any:
    import silero_vad

    return silero_vad.load_silero_vad()


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> tuple[Any, Any]:
    model = WhisperForConditionalGeneration.from_pretrained(folder, dtype=quick_type(), use_safetensors=True)
    processor = WhisperProcessor.from_pretrained(folder)
    _complete(model.generation_config, model.config, processor.tokenizer)
    return model.to(device()), processor


def _complete(settings: Any, config: Any, tokenizer: Any) -> None:
    """Fine-tuned, distilled and older models often lack these, or have their teacher's."""
    layers, heads = config.decoder_layers, config.decoder_attention_heads
    stated = getattr(settings, "alignment_heads", None)
    if not stated or any(layer >= layers or head >= heads for layer, head in stated):
        # As OpenAI's own code does: words are timed by every head in the later half of the decoder.
        settings.alignment_heads = list(product(range(layers // 2, layers), range(heads)))
    tokens = tokenizer.get_vocab()
    usual = {
        "is_multilingual": config.vocab_size >= _MULTILINGUAL_TOKENS,
        "no_timestamps_token_id": tokens.get("<|notimestamps|>"),
    }
    if getattr(settings, "is_multilingual", usual["is_multilingual"]):
        usual["lang_to_id"] = {token: tokens[token] for code in LANGUAGES if (token := f"<|{code}|>") in tokens}
        usual["task_to_id"] = {task: tokens[f"<|{task}|>"] for task in ("transcribe", "translate")}
    for name, value in usual.items():
        if getattr(settings, name, None) is None:
            setattr(settings, name, value)
    settings._from_model_config = False  # or generating would make them afresh
