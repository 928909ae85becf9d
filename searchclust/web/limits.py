"""What requests may ask of the server, beyond the limits of the library itself."""

MAX_BODY_BYTES = 32 << 20
MAX_OPTION_VALUE = 10_000  # for an option whose plugin states no upper bound
MAX_REGROUPINGS = 10
MAX_DEAR_REQUESTS = 32  # running or waiting in one lane
REMEMBERED_BYTES = 192 << 20  # for the results that pages show

# These sort requests into lanes by size.
FEW_HITS = 300
MANY_HITS = 1000
LARGE_BODY_BYTES = 1 << 19
