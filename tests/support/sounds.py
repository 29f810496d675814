"""Shouts, thumps and real speech, at the levels that a microphone on the table would give."""

import io
import subprocess

import numpy as np
import soundfile

RATE = 16_000
LOUD_DB = -16  # of the loudest third of a voice


def at_level(sound, db=LOUD_DB):
    blocks = sound[: len(sound) // 320 * 320].reshape(-1, 320)
    powers = np.sort((blocks**2).mean(axis=1))
    voiced = powers[powers > powers[-1] / 1000]
    return np.clip(sound * 10 ** (db / 20) / np.sqrt(voiced[-len(voiced) // 3 :].mean()), -1, 1)


def read(file):
    sound, rate = soundfile.read(file)
    return np.interp(np.arange(0, len(sound), rate / RATE), np.arange(len(sound)), sound)


def thump(rng):
    """A hand on a pad or the table, or a knuckle on wood."""
    t = np.arange(RATE // 2) / RATE
    body = sum(
        np.sin(2 * np.pi * pitch * t) * np.exp(-t / rng.uniform(0.01, fade))
        for pitch, fade in ((rng.uniform(50, 200), 0.12), (rng.uniform(250, 900), 0.04))
    )
    sound = body + rng.normal(0, 0.7, len(t)) * np.exp(-t / rng.uniform(0.003, 0.03))
    return sound / np.abs(sound).max() * rng.uniform(0.3, 0.95)


def race(rng, under=()):
    """Up to four players' thumps, with a sound beneath them."""
    sound = rng.normal(0, 0.002, max(len(under), RATE))
    sound[: len(under)] += under
    for start in rng.integers(0, RATE // 3, rng.integers(1, 5)):
        sound[start : start + RATE // 2] += thump(rng)
    return np.clip(sound, -1, 1)


def shouts(count):
    rng = np.random.default_rng(21)
    for number in range(count):
        voice, pitch = (("m3", 55), ("m1", 80), ("f2", 70), ("f4", 99), ("f5", 99))[number % 5]
        words = ("Stop thief!", "Stop! Thief!", "Slam!")[number % 3]
        command = ["espeak-ng", "-v", f"en+{voice}", "-p", pitch, "-s", rng.integers(130, 220)]
        wav = subprocess.check_output([*map(str, command), "--stdout", words])
        yield race(rng, at_level(read(io.BytesIO(wav)), LOUD_DB + rng.uniform(-4, 4)))


def thumps(count):
    rng = np.random.default_rng(22)
    return [race(rng) for _ in range(count)]


def speech(shared, db):
    for path in sorted((shared / "speech").rglob("*.flac")):
        yield at_level(read(path), db)
