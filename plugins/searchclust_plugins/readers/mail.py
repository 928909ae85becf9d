"""E-mail: one message in a file, or a mailbox with a document for each message."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from io import TextIOWrapper
from typing import TYPE_CHECKING

from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from searchclust import Document, hookimpl
from searchclust.errors import InputError, LimitError
from searchclust.reading import Reader, Source
from searchclust.reading.anchored import AnchoredText
from searchclust.reading.encoding import decode
from searchclust.reading.markup import Page
from searchclust.reading.wrapping import unwrap

if TYPE_CHECKING:
    from email.message import Message

# "From sender Mon Jan  1 10:00:00 2024". A line of prose that starts with "From" has no time.
_ENVELOPE = re.compile(rb"From (?:.{0,300} \d\d?:\d\d.{0,40}|\S*\s*)\n")
_ESCAPED_FROM = re.compile(rb">+From ")
_HEADERS = re.compile(r"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++")
_NAME = re.compile(r"(?m)^([\w-]+):")
_TRANSPORT = {"message-id", "received", "return-path", "mime-version", "delivered-to"}
# Mail programs give these names to text in the larger character sets.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "euc-kr": "cp949"}
_LARGEST_MESSAGE = 200_000_000
_DELETED_IN_THUNDERBIRD = 0x8  # it stays in the file until the folder is compacted


def read(source: Source) -> Iterator[Document]:
    from email import message_from_bytes

    is_mailbox = source.head.lstrip().startswith("From ")
    if not (is_mailbox or _HEADERS.match(source.head.lstrip()) or not source.head.strip()):
        raise InputError("it does not start with the headers of a message")
    for number, data in enumerate(_messages(source, is_mailbox), 1):
        try:
            message = message_from_bytes(data)
            if _is_deleted(message):
                continue
            document = _document(source, message)
        except (InputError, LimitError, RecursionError) as error:
            source.skip(f"message {number}", str(error))
            continue
        if is_mailbox and source.suffix != ".eml":
            # Not its number, which changes when an earlier message is deleted.
            key = _header(message, "Message-ID").encode() or data
            document = replace(document, id=f"{source.name}#{xxh3_64_hexdigest(key)}")
        yield document


def _messages(source: Source, is_mailbox: bool) -> Iterator[bytes]:
    data = bytearray()
    with source.open() as stream:
        # Latin-1 maps each byte to itself, and text mode knows every kind of line end.
        lines = TextIOWrapper(stream, "latin-1")
        while line := lines.readline(_LARGEST_MESSAGE).encode("latin-1"):
            if not data:
                line = line.removeprefix(b"\xef\xbb\xbf").lstrip()
            if is_mailbox and _ENVELOPE.fullmatch(line):
                if data:
                    yield bytes(data)
                data.clear()
            else:
                data += line[1:] if is_mailbox and _ESCAPED_FROM.match(line) else line
            if len(data) >= _LARGEST_MESSAGE:
                raise LimitError(f"a message is over the limit of {_LARGEST_MESSAGE:,} bytes")
    if data:
        yield bytes(data)


def _is_deleted(message: Message) -> bool:
    status = re.fullmatch(r"[\da-fA-F]{4}", _header(message, "X-Mozilla-Status"))
    return bool(status and int(status[0], 16) & _DELETED_IN_THUNDERBIRD)


def _document(source: Source, message: Message) -> Document:
    from email.utils import parsedate

    text = AnchoredText()
    _add_part(text, message)
    subject = _header(message, "Subject")
    attachments = [_decoded(name) for part in message.walk() if (name := part.get_filename())]
    if not (subject or text or attachments):
        is_locked = message.get_content_subtype() in ("encrypted", "pkcs7-mime")
        raise InputError("it is encrypted" if is_locked else "no subject or text")
    senders, receivers = _people(message, "From"), _people(message, "To", "Cc")
    sent = parsedate(_header(message, "Date"))
    document = source.document(
        subject,
        text,
        authors=[name or address for name, address in senders],
        sender=[address for _, address in senders if address],
        to=[f"{name} <{address}>" if name else address for name, address in receivers],
        date=sent and "{:04}-{:02}-{:02}".format(*sent),
        year=sent and sent[0],
        attachments=attachments,
    )
    return replace(document, title=subject)  # a mailbox's name is no title for one message


def _add_part(text: AnchoredText, part: Message) -> None:
    kind = part.get_content_type()
    if kind == "multipart/alternative" and part.is_multipart():
        # They all say the same. The first is the plainest, but some senders leave it empty.
        length = len(text)
        for version in _parts(part):
            if len(text) == length:
                _add_part(text, version)
    elif part.is_multipart():
        for inner in _parts(part):
            if kind == "message/rfc822":
                text.add_heading(_header(inner, "Subject"))
            _add_part(text, inner)
    elif kind in ("text/plain", "text/html"):
        if name := part.get_filename():
            text.start_section(_decoded(name))
        payload = part.get_payload(decode=True)
        content = _text(payload if isinstance(payload, bytes) else b"", part.get_content_charset())
        text.add(Page(content).text if kind == "text/html" else "\n".join(content.splitlines()))


def _parts(part: Message) -> list[Message]:
    return [inner for inner in part.get_payload() if not isinstance(inner, str)]


def _people(message: Message, *names: str) -> list[tuple[str, str]]:
    """Names and addresses. They are split before they are decoded, as a name may hold a comma."""
    from email.utils import getaddresses

    values = [value for name in names for value in _raw_headers(message, name)]
    pairs = getaddresses(values)
    return [(_decoded(name), address) for name, address in pairs if name or address]


def _header(message: Message, name: str) -> str:
    return _decoded("".join(_raw_headers(message, name)[:1]))


def _raw_headers(message: Message, name: str) -> list[str]:
    """The parser keeps the bytes beyond ASCII as surrogates."""
    values = (value for key, value in message.raw_items() if key.lower() == name.lower())
    return [unwrap(decode(value.encode(errors="surrogateescape"))) for value in values]


def _decoded(value: str) -> str:
    """A header's value without its encoded words, such as "=?gb2312?B?w9u35A==?="."""
    from email.errors import HeaderParseError
    from email.header import decode_header

    with suppress(HeaderParseError):
        return "".join(
            piece if isinstance(piece, str) else _text(piece, charset or "raw-unicode-escape")
            for piece, charset in decode_header(value)
        )
    return value


def _text(data: bytes, charset: str | None) -> str:
    with suppress(LookupError, ValueError):  # a sender may declare no charset, or the wrong one
        return data.decode(_SUPERSETS.get(charset or "", charset or ""))
    return decode(data)


def _is_mail(head: str) -> bool:
    """A memo may start with From and Subject too, but has no envelope or transport headers."""
    headers = _HEADERS.match(head)
    names = {name.lower() for name in _NAME.findall(headers[0])} if headers else set()
    return bool(names) and (
        bool(_ENVELOPE.match(head.encode(errors="replace")))
        or (bool(names & _TRANSPORT) and bool(names & {"from", "received"}))
    )


@hookimpl
def searchclust_readers() -> list[Reader]:
    suffixes = (".eml", ".mbox", ".mbx", ".mht", ".mhtml")
    return [Reader("mail", read, suffixes, "E-mail messages and mbox mailboxes", _is_mail)]
