"""The built-in backends, and the query language that they share."""

import warnings

# Python complains of Whoosh's source as it first compiles it, naming the file as the module.
warnings.filterwarnings("ignore", category=SyntaxWarning, module=r"(.*[/\\])?whoosh[/\\.]")
