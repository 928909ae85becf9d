"""Recognises keys and passwords, which an index would show to everyone who can search it."""

import re
from pathlib import PurePath

_SECRET_FOLDERS = frozenset([".ssh", ".aws", ".azure", ".gnupg", ".kube", ".docker", "gcloud"])
_SECRET_NAME = re.compile(
    r"(?i)id_(rsa|dsa|ecdsa|ed25519)(_[\w-]+)?|ssh_host_\w+_key"
    r"|_?netrc|pgpass|htpasswd|g?shadow|kubeconfig|(git-)?credentials|.*\.env"
    r"|(credentials|secrets?|client_secret.*)\.json|passwords?(\.(txt|csv|json|xlsx?))?"
)
# A manual may show the first line of a key, so some of the key itself must follow.
_PRIVATE_KEY = re.compile(
    rb"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4}.{0,200}?[A-Za-z0-9+/]{40}"
)
_KEY_FILE = re.compile(
    r"\s*(-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File-\d)"
    r"|(#.*\n)*AGE-SECRET-KEY-1"
    r'|\s*\{[^\[]*"private_key"\s*:\s*"-----BEGIN'
)
_ACCESS_TOKEN = re.compile(
    r"\s*((gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk[-_]|hf_|pypi-|npm_|AIza|eyJ)[\w.-]{20,}"
    r"|(\w+://[^\s:/]+:[^\s@/]+@\S+\s*)+)\s*"
)
_SECRET_WORD = (
    r"(?:password|passwd|passphrase|secret|(?:secret|api|access|private|account)[_-]?key"
    r"|(?:access|refresh|auth|api|session|bot|_)[_-]?token|client-key-data)"
)
# The name of a setting, at the start of a line or as a JSON key, and a value with no spaces.
_SECRET_SETTING = re.compile(
    rf"""(?im)(?:^[ \t]*(?:export |- )?["']?|[{{,]\s*")[\w./:-]{{0,60}}?{_SECRET_WORD}"""
    r"""["']?[ \t]*[:=][ \t]*["']?(?![<$*{\[]|null|true|false)[^\s"',]{6,}["']?[ \t]*(?:$|[,}])"""
)
_HAS_SECRET_WORD = re.compile("passw|passphrase|secret|key|token")
_SETTING_LINE = re.compile(r"""\s*(?:[#;\[\]{}]|(?:export |- )?["']?[\w./-]+["']?\s*[:=])""")
_PASSWORD_COLUMN = re.compile(
    r'(?i)(?:^|[,;\t])"?(?:(?:login_)?password|secret access key)"?[,;\t\n]'
)
_SHARE_OF_SETTINGS = 0.8
"""A file with fewer of its lines in the form of settings is prose that shows an example."""


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.fullmatch(name))


def is_secret_target(path: str) -> bool:
    """Whether a link to this path leads to where programs keep their keys and settings."""
    parts = PurePath(path).parts
    return parts[-1].startswith(".") or not _SECRET_FOLDERS.isdisjoint(parts)


def is_secret_file(head: str) -> bool:
    """Whether a text that starts like this is a key, a token, or a list of passwords."""
    if _KEY_FILE.match(head) or _ACCESS_TOKEN.fullmatch(head):
        return True
    if not _HAS_SECRET_WORD.search(head.lower()):
        return False
    lines = [line for line in head.splitlines() if line.strip()]
    if re.search("[,;\t]", lines[0]) and _PASSWORD_COLUMN.search(lines[0] + "\n"):
        return True
    settings = sum(bool(_SETTING_LINE.match(line)) for line in lines)
    return settings >= _SHARE_OF_SETTINGS * len(lines) and bool(_SECRET_SETTING.search(head))


def holds_private_key(encoded: bytes) -> bool:
    """Whether there is a private key anywhere in a document, given as JSON."""
    return b"PRIVATE KEY" in encoded and bool(_PRIVATE_KEY.search(encoded))
