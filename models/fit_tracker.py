"""Fits the weights by which the tracker tells a flip from anything else, and replaces its file.

It watches each labelled recording once, and keeps the evidence in `--work`. Delete that folder
after a change to what is measured.
"""

import argparse
import json
import zlib
from collections import defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from recordings import recordings_in
from slapref.core.clock import SECOND
from slapref.core.observations import BACK, Due
from slapref.vision.read.reading import are_alike
from slapref.vision.track.decoder import Decoder
from slapref.vision.track.evidence import Evidence, Sighting
from slapref.vision.track.weighing import WEIGHTS, Features
from watched import Watched, kept, watched_recording, watched_scene, watched_slam

# Seconds from its landing within which a flip is stamped, if it is read and if it is not.
EARLY, LATE, LATE_UNREAD = 1.6, 2.2, 0.5
STALE = 0.3  # seconds for which the game's news is out of date
SWEEPS, RIDGE = 150, 0.1
UNOBSERVED = 5  # one example in so many is given again, without these or more
FLIGHT = ("new_far", "flew_onto_top", "flight", "with_top", "brought", "frames")
FEW_KINDS = 3

Example = tuple[Features, bool]


def due_at(t: float, clip: Watched) -> Due | None:
    """Return what a referee would have expected of the pile."""
    for start, end, what in clip.doings:
        if what in ("pick-up", "bad-scoop") and start - STALE < t < end + 4 * STALE:
            return Due.PICK_UP
        if what.startswith(("lift", "slide-under")) and start - STALE < t:
            flips = (true.t for true in clip.truth if true.kind == "flip" and true.t > start)
            if t < next(flips, end) + STALE:
                return Due.PENALTY
    return None


def as_twins(each: Evidence) -> Evidence:
    """Rename a card as one of a few kinds. Twins are too rare to learn from otherwise."""
    if isinstance(each, Sighting) and each.card not in (None, BACK):
        return replace(each, card=f"kind-{zlib.crc32(str(each.card)[:-1].encode()) % FEW_KINDS}")
    return each


def true_sightings(clip: Watched) -> set[Sighting]:
    """Return, for each flip, the sighting at which it should be counted."""
    left = [(now, e) for now, some in clip.evidence for e in some if isinstance(e, Sighting)]
    chosen, unread = set(), []
    for true in (each for each in clip.truth if each.kind == "flip"):
        near = [
            e
            for now, e in left
            if now / SECOND > true.t - 0.15 and -EARLY < e.t / SECOND - true.t < LATE
        ]
        named = next(
            (e for e in near if are_alike(str(e.card).upper(), str(true.card).upper())), None
        )
        if named:
            chosen.add(next(e for e in near if e.track == named.track))
            left = [(now, e) for now, e in left if e.track != named.track]
        else:
            unread.append(true)
    for true in unread:
        near = [
            e
            for _, e in left
            if abs(e.t / SECOND - true.t) < LATE_UNREAD and e.approach.new_mean > 0.2
        ]
        chosen |= {*sorted(near, key=lambda e: e.off_centre)[:1]}
    return chosen


def examples(clip: Watched, informed: bool, twinned: bool) -> list[tuple[str, Example]]:
    """Replay the evidence, with the truth making each decision.

    The decoder is `informed` of what the game expects, or else is as under `slapref watch`.
    """
    flips, found = {(e.t, e.track, e.approach) for e in true_sightings(clip)}, []
    priors = replace(clip.priors, twins=clip.priors.twins or twinned or not informed)

    def truly(case: str, features: Features, seen: Sighting) -> float:
        found.append((case, (features, flip := (seen.t, seen.track, seen.approach) in flips)))
        return float(flip)

    decoder = Decoder(truly)
    for now, evidence in clip.evidence:
        priors = replace(priors, due=due_at(now / SECOND, clip) if informed else None)
        decoder.decide(now, [as_twins(each) if twinned else each for each in evidence], priors)
    return found


def unobserved(case: str, features: Features) -> Features:
    """Return an example as if its card had not been seen to come, as with real hands it may not."""
    hidden = [name for name, value in features.items() if value > 0 and name != "bias"]
    return features | dict.fromkeys(hidden if case == "other" else FLIGHT, 0)


def fitted(case: str, found: list[Example]) -> Features:
    """Return the weights of a logistic regression. None is negative, so no sign is misread."""
    names = sorted(found[0][0])
    doubled = [(unobserved(case, each), flip) for each, flip in found if flip or case != "other"]
    doubled = doubled[::UNOBSERVED] if case in ("other", "older") else []
    x = np.array([[features[name] for name in names] for features, _ in found + doubled], float)
    y, weights = np.array([flip for _, flip in found + doubled]), np.zeros(len(names))
    for _ in range(SWEEPS):
        for at, column in enumerate(x.T):  # Newton's method, a weight at a time
            chance = 0.5 + 0.5 * np.tanh(x @ weights / 2)
            slope = column @ (y - chance) - RIDGE * weights[at]
            weights[at] += np.clip(slope / (column**2 @ (chance - chance**2) + RIDGE), -1, 1)
            weights[at] = weights[at] if names[at] == "bias" else max(0, weights[at])
    errors = ((x @ weights > 0) != y)[: len(found)].sum()
    print(f"{case}: {len(found)} examples, {y[: len(found)].sum()} of flips; {errors} misjudged")
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def write_weights(clips: list[Watched]) -> None:
    cases = defaultdict[str, list[Example]](list)
    for clip, way in product(clips, ((True, False), (True, True), (False, False))):
        if clip.priors.take_backs and way != (True, False):  # Slam is always told its game
            continue
        for case, example in examples(clip, *way):
            cases[case].append(example)
    weights = {case: fitted(case, found) for case, found in sorted(cases.items())}
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", help="of labelled recordings")
    parser.add_argument("--teach", type=Path, default=Path(), help="for games that name no deck")
    parser.add_argument("--scenes", type=int, default=6, help="of benchmarks/flips.py")
    parser.add_argument("--slams", type=int, default=6, help="rounds of simulated Slam")
    parser.add_argument("--work", type=Path, default=Path(__file__).with_name("work") / "evidence")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    work, clips = options.work, []
    for seed in range(options.scenes):
        clips += kept(work / f"scene-{seed}", watched_scene, seed)
    for seed in range(options.slams):
        clips += kept(work / f"slam-{seed}", watched_slam, seed)
    for folder in options.folders:
        for recording in recordings_in(folder, options.teach):
            clips += kept(work / f"{folder.name}-{recording.name}", watched_recording, recording)
    write_weights(clips)


if __name__ == "__main__":
    main()
