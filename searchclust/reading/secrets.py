"""Recognises keys and passwords, which an index would show to everyone who can search it."""

import re
from pathlib import PurePath

_SECRET_FOLDERS = frozenset([".ssh", ".aws", ".azure", ".gnupg", ".kube", ".docker", "gcloud"])
_SECRET_NAME = re.compile(
    r"(?i)id_(rsa|dsa|ecdsa|ed25519)(_[\w-]+)?|ssh_host_\w+_key"
    r"|_?netrc|pgpass|htpasswd|g?shadow|kubeconfig|(git-)?credentials|.*\.env"
    r"|(credentials|secrets?|client_secret.*)\.json|passwords(\.(txt|csv|json|xlsx?))?"
)
# A manual may show the first line of a key, so some of the key itself must follow.
_PRIVATE_KEY = re.compile(
    rb"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4}.{0,200}?[A-Za-z0-9+/]{40}"
)
_KEY_FILE = re.compile(
    r"\s*(-{4,5} ?BEGIN [A-Z0-9 ]*(PRIVATE KEY|STATIC KEY)|PuTTY-User-Key-File-\d"
    r"|(#.*\n)*AGE-SECRET-KEY-1"
    r'|\{(?s:.*)"private_key"\s*:\s*"-----BEGIN'
    r"|machine \S+\s+login \S+\s+password \S)"
)
# One long word with digits in it. It has a service's prefix, or the file's name says what it is.
_LONE_TOKEN = re.compile(r"\s*(?=\S*\d)[\w.+/=-]{20,}\s*", re.ASCII)
_TOKEN_PREFIX = re.compile(
    r"\s*(gh[pousr]_|github_pat_|glpat-|xox\w-|sk[-_]|hf_|pypi-|npm_|AIza|eyJ)"
)
_SECRET_WORD = re.compile("passw|passphrase|secret|key|token|auth|@")
# A setting's name, at the start of a line or as a JSON key, and a value that is no placeholder.
_SETTING = re.compile(
    r"""(?m)(?:^[ \t]*(?:export |- )?["']?|[{,]\s*")(?P<name>[\w./-]{1,80}(?::_\w+)?)["']?"""
    r"""[ \t]*[:=][ \t]*["']?(?![<$*{\[])(?P<value>[^\s"',]{6,})["']?[ \t]*(?=$|[,}])"""
)
_SECRET_SETTING = re.compile(
    r"(?i)(password|passwd|_pass|_pwd|passphrase|secret|key-data|(secret|api|access|private|account)"
    r"[_-]?key|(access|refresh|auth|api|session)[_-]?token)$"
)
# These also name a citation's key or the next page of results. So the value must look like a
# token, and the file must hold no documents.
_VAGUE_SETTING = re.compile(r"(?i)(token|[_-]key|^auth)$")
_DOCUMENT_KEY = re.compile(r"""(?i)(title|text|abstract|body|subject)["']?\s*[:=]""")
_URL_WITH_PASSWORD = re.compile(r"[\w+]+://[^\s:/]*:[^\s@/<$*{]+@")
_SETTING_LINE = re.compile(r"""\s*(?:[#;\[\]{}]|(?:export |- )?["']?[\w./-]+["']?\s*[:=])""")
_PASSWORD_COLUMNS = frozenset(["password", "login_password", "secret access key", "密码"])
_SHARE_OF_SETTINGS = 0.8
"""A file with fewer of its lines in the form of settings is prose that shows an example."""


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.fullmatch(name))


def is_secret_target(path: str) -> bool:
    """Whether a link to this path leads to where programs keep their keys and settings."""
    parts = PurePath(path).parts
    return parts[-1].startswith(".") or not _SECRET_FOLDERS.isdisjoint(parts)


def is_secret_file(name: str, head: str) -> bool:
    """Whether a text that starts with `head` is a key, a token, or settings with a password."""
    if _KEY_FILE.match(head):
        return True
    if _LONE_TOKEN.fullmatch(head):
        return bool(_TOKEN_PREFIX.match(head) or _SECRET_WORD.search(name.lower()))
    if not (_SECRET_WORD.search(head.lower()) or "密码" in head):
        return False
    lines = [line for line in head.splitlines() if line.strip()]
    header = [cell.strip('" ') for cell in re.split("[,;\t]", lines[0].lower())]
    if len(header) > 1 and not _PASSWORD_COLUMNS.isdisjoint(header) and name.endswith("sv"):
        return True
    if sum(bool(_SETTING_LINE.match(line)) for line in lines) < _SHARE_OF_SETTINGS * len(lines):
        return False
    settings = [found.group("name", "value") for found in _SETTING.finditer(head)]
    if any(_SECRET_SETTING.search(setting) for setting, _ in settings):
        return True
    return not _DOCUMENT_KEY.search(head) and (
        any(_URL_WITH_PASSWORD.match(text) for text in [*lines, *(value for _, value in settings)])
        or any(_VAGUE_SETTING.search(s) and _LONE_TOKEN.fullmatch(value) for s, value in settings)
    )


def holds_private_key(encoded: bytes) -> bool:
    """Whether there is a private key anywhere in a document, given as JSON."""
    return b"PRIVATE KEY" in encoded and bool(_PRIVATE_KEY.search(encoded))
