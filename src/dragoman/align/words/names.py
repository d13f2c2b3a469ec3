"""Names that the command line needs before it loads any arrays."""

HEURISTICS = (
    "forward",
    "backward",
    "intersect",
    "union",
    "grow-diag",
    "grow-diag-final",
    "grow-diag-final-and",
)
DEFAULT_HEURISTIC = "grow-diag"
POSTERIOR = "posterior"  # the symmetrisation that links the cells in which both directions believe enough
SYMMETRISATIONS = (POSTERIOR, *HEURISTICS)
ALIGNER_FILE = "aligner.arrays"  # in a saved aligner's folder
