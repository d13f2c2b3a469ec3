"""What a post-editor would have changed, by the references."""

from collections.abc import Sequence

import numpy as np

from dragoman.engines.confidence.scale import Outcome
from dragoman.metrics import ter
from dragoman.metrics.batch import Batch
from dragoman.metrics.differences import Verdict, differences
from dragoman.metrics.words import tokeniser_for
from dragoman.text.segments import Segment, Tokeniser


def outcome_of(translations: Sequence[Segment], references: Sequence[str], target: Tokeniser) -> Outcome:
    """A word that is only moved is kept. No reference is blank."""
    batch = Batch.of([[own.text for own in translations]], [references])
    kept = [
        not any(
            run.verdict == Verdict.ABSENT and run.start < token.end and token.start < run.end
            for run in difference.in_hypothesis
        )
        for segment, difference in zip(translations, differences(batch, target.language), strict=True)
        for token in segment.tokens
    ]
    if tokeniser_for(target.language) != "13a":  # TER splits at spaces, which this script lacks
        ours, theirs = (
            [" ".join(own.pieces) for own in side] for side in (translations, map(target.segment, references))
        )
        batch = Batch.of([ours], [theirs])
    edits, lengths = ter.batch_statistics(batch, target.language).T
    return Outcome(np.array(kept), edits, lengths.clip(1))
