from hypothesis import given
from hypothesis import strategies as st

from dragoman.engines.base import overlap
from dragoman.engines.overlaps import Overlaps
from dragoman.text.segments import Span

SPANS = st.builds(lambda start, length: Span(start, start + length), st.integers(0, 12), st.integers(0, 6))


@given(st.lists(SPANS), SPANS)
def test_it_finds_what_going_through_all_would(spans, asked):
    assert Overlaps(spans, lambda span: span).on(asked) == [span for span in spans if overlap(span, asked)]
