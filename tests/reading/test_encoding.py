import pytest

from tests.read_back import read

ENGLISH = "The committee met and agreed on a plan for the coming year.\n" * 40


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Приливы повторяются дважды в сутки", "cp1251"),
        (ENGLISH + "밀물과 썰물은 하루에 두 번 일어납니다", "cp949"),
        ("潮の満ち引きは一日に二回あります", "cp932"),
        ("Příliv a odliv se střídají dvakrát denně, což rybáři dobře vědí", "cp1250"),
        (ENGLISH + "Hélène Ødegård paid £5 for ½ a piña at 25 °C", "cp1252"),
    ],
    ids=lambda value: value[-6:],
)
def test_plain_text_in_a_local_encoding(tmp_path, text, encoding):
    assert read(tmp_path / "a.txt", text.encode(encoding))[0].text == text


@pytest.mark.parametrize(
    ("word", "encoding"), [("潮", "Shift_JIS"), ("я", "windows-1251"), ("łą", "ISO-8859-2")]
)
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.html", '<meta charset="{}"><!-- {} --><p>{}'),
        (
            "a.xml",
            '<?xml version="1.0" encoding="{}"?><dc><x>{}</x><description>{}</description></dc>',
        ),
    ],
)
@pytest.mark.parametrize("padding", [0, 50])
def test_a_declared_encoding_is_believed(tmp_path, word, encoding, name, template, padding):
    content = template.format(encoding, ENGLISH * padding, word).encode(encoding)
    assert read(tmp_path / name, content)[0].text == word


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["Tides", "潮汐每天两次", ENGLISH * 30 + "潮"], ids=len)
def test_a_byte_order_mark_is_believed(tmp_path, text, encoding):
    assert read(tmp_path / "a.txt", f"\ufeff{text}".encode(encoding))[0].text == text
