from email.message import EmailMessage

import pytest

from tests.read_back import attempt, read

ENVELOPE = "From a@example.org Mon Jan  1 10:00:00 2024\n"


def test_a_message_has_its_people_date_and_attachments(tmp_path):
    message = EmailMessage()
    message["From"], message["To"] = '"Wréter, A." <a@example.org>', "b@example.org"
    message["Subject"], message["Date"] = "潮汐 tables", "Fri, 01 Mar 2019 23:00:00 -0800"
    message.set_content("High at noon.")
    message.add_alternative("<p>High at <b>noon</b>.</p>", subtype="html")
    message.add_attachment(b"\x89PNG", "image", "png", filename="chart.png")
    message.add_attachment("Low at six.", filename="notes.txt")
    [mail] = read(tmp_path / "a.eml", bytes(message))
    assert (mail.title, mail.text) == ("潮汐 tables", "High at noon.\n\nLow at six.")
    assert [anchor.heading for anchor in mail.anchors] == ["notes.txt"]
    wanted = {"authors": ["Wréter, A."], "sender": ["a@example.org"], "to": ["b@example.org"]}
    wanted |= {"date": "2019-03-01", "year": 2019, "attachments": ["chart.png", "notes.txt"]}
    assert wanted.items() <= mail.fields.items()


@pytest.mark.parametrize(
    "charset", ["; charset=gb2312", "; charset=no-such", "; charset=utf-8", ""]
)
def test_a_missing_or_wrong_charset_is_made_up_for(tmp_path, charset):
    content = f"Subject: 会议安排\nContent-Type: text/html{charset}\n\n<p>朱镕基出席了会议。</p>"
    [mail] = read(tmp_path / "a.eml", content.encode("gbk"))
    assert (mail.title, mail.text) == ("会议安排", "朱镕基出席了会议。")


def test_a_mailbox_needs_no_suffix_and_its_ids_outlast_a_deletion(tmp_path):
    first = f"{ENVELOPE}Subject: One\n\nFrom here on\n>From there\n\n"
    deleted = f"{ENVELOPE}X-Mozilla-Status: 0009\nSubject: Gone\n\nx\n\n"
    last = f"{ENVELOPE}Message-ID: <2@example.org>\nSubject: Two\n\nBye\n"
    one, two = read(tmp_path / "Inbox", first + deleted + last)
    assert (one.text, two.title) == ("From here on\nFrom there", "Two")
    assert read(tmp_path / "Inbox", last)[0].id == two.id != one.id


def test_an_empty_message_is_named_and_the_rest_is_read(tmp_path):
    content = f"{ENVELOPE}To: b@example.org\n\n\n{ENVELOPE}Subject: Two\n\nBye\n"
    mails, problems = attempt(tmp_path / "a.mbox", content)
    assert [mail.title for mail in mails] == ["Two"]
    assert "message 1" in problems


def test_a_memo_stays_plain_text(tmp_path):
    memo = "From: The office\nSubject: Keys\n\nLock up."
    assert read(tmp_path / "memo.txt", memo)[0].text == memo
