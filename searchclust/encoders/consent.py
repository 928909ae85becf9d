"""Which encoders this user has named, on this machine.

An index names its encoder, but may come from anyone. So that name alone loads nothing: the user
must have typed it too, at some time.
"""

from pathlib import Path

_unsaved: set[str] = set()  # where the home folder is read-only, consent lasts for the process


def record_consent(name: str) -> None:
    try:
        _file(name).parent.mkdir(parents=True, exist_ok=True)
        _file(name).write_text(name, encoding="utf-8")
    except OSError:
        _unsaved.add(name)


def has_consent(name: str) -> bool:
    try:
        return name in _unsaved or _file(name).is_file()
    except OSError:
        return False


def _file(name: str) -> Path:
    from hashlib import sha256

    from platformdirs import user_state_path

    digest = sha256(name.encode(errors="replace")).hexdigest()
    return user_state_path("searchclust") / "encoders" / digest
