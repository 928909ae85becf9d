"""What one request may ask for, beyond the limits of the library itself."""

MAX_BODY_BYTES = 32 << 20
MAX_OPTION_VALUE = 10_000  # for an option whose plugin states no upper bound
MAX_REGROUPINGS = 10
MAX_HEAVY_WAITING = 32

# A request past one of these is heavy: it waits in a lane of its own.
HEAVY_HITS = 1000
HEAVY_BYTES = 1 << 19
