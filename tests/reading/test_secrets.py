"""Every key and password here is made up."""

import json

import pytest

from searchclust.reading import Report, read_documents
from tests.sample_files import write

BODY = "bWFkZSB1cCBmb3IgYSB0ZXN0" * 3
KEY = f"-----BEGIN OPENSSH PRIVATE KEY-----\n{BODY}\n-----END OPENSSH PRIVATE KEY-----\n"
SECRETS = {
    "id_ed25519": "anything",
    "deploy": KEY,
    "old.txt": KEY.replace("-\n", "-\nProc-Type: 4,ENCRYPTED\n\n", 1),
    "putty.txt": "PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\n",
    "howto.md": f"# Logging in\n\nUse this:\n\n```\n{KEY}```",
    "credentials": "[default]\nregion = north\n",
    "cloud.txt": "[default]\naws_access_key_id = MADEUP\naws_secret_access_key = made/up+1234\n",
    "project-1.json": json.dumps({"type": "service_account", "private_key": KEY}, indent=2),
    "app.json": json.dumps({"installed": {"name": "App", "client_secret": "made-up-1234"}}),
    "env": "DEBUG=1\nexport STRIPE_API_KEY='made_up_1234'\n",
    "database.txt": "HOST=db\nDATABASE_URL=postgres://app:made-up-1234@db/app\n",
    "config": "users:\n- name: admin\n  user:\n    token: madeup1234madeup1234\n",
    "github.txt": "ghp_" + "madeup1234" * 4 + "\n",
    "token": "0123456789abcdef" * 2,
    "logins.csv": "name,url,username,password\nBank,https://bank.example,me,made-up\n",
    "machines": "machine host.example\n  login me\n  password made-up\n",
}
PROSE = {
    "credentials.txt": "Her credentials are a doctorate and ten years of teaching.",
    "secret-garden.txt": "The secret: gardening\nis a password to spring.",
    "setup.txt": "Put this in your file.\n\npassword = hunter2hunter2\n\nThen log in again.",
    "keys.md": "A key starts so:\n\n    -----BEGIN RSA PRIVATE KEY-----\n    ...\n\nKeep it safe.",
    "public.txt": KEY.replace("PRIVATE", "PUBLIC"),
    "template.txt": "user = me\npassword = <your password>\n",
    "help.csv": "Question,Answer\nPassword,Click on Forgot password\n",
    "words.json": json.dumps([{"text": "Running late", "token": "Running"}]),
    "library.json": json.dumps([{"title": "Owls", "citation-key": "reed2020owlsofthenorth"}]),
    "page.json": json.dumps({"token": "NEXT1234" * 4, "data": [{"title": "Owls"}]}),
    "forum.json": json.dumps([{"text": "Why does db://root:secret@localhost refuse me?"}]),
    "empty-key.txt": "password reset, step by step\nFirst ask for a link.",
}


def read(*paths, **options):
    report = Report()
    return [d.id for d in read_documents(paths, report=report, **options)], report


@pytest.mark.parametrize("name", SECRETS)
def test_a_secret_is_left_out_and_named(tmp_path, name):
    paths = write(tmp_path / name, SECRETS[name]), write(tmp_path / "a.txt", "words")
    for given in [tmp_path], paths:  # the second is what a shell makes of "*"
        ids, report = read(*given)
        assert (ids, report.problems) == (["a.txt"], [])
        assert name in report.notes[-1] and "keys or passwords" in report.notes[-1]


@pytest.mark.parametrize("name", PROSE)
def test_text_about_secrets_is_read(tmp_path, name):
    write(tmp_path / name, PROSE[name])
    assert len(read(tmp_path)[0]) == 1


def test_a_secret_is_read_if_it_is_the_only_path(tmp_path):
    assert read(write(tmp_path / "credentials", "A doctorate."))[0] == ["credentials"]


def test_one_record_with_a_key_costs_only_itself(tmp_path):
    rows = [{"id": "a", "text": "fine"}, {"id": "b", "text": "Help!", "attached": KEY}]
    write(tmp_path / "tickets.json", json.dumps(rows))
    ids, report = read(tmp_path)
    assert ids == ["a"] and "private key" in report.problems[0].cause


@pytest.mark.parametrize("follow", [False, True])
def test_links_out_of_the_folder_are_followed_on_request_and_never_to_secrets(tmp_path, follow):
    write(tmp_path / "docs/.env", "plain words")
    write(tmp_path / ".ssh/known_hosts", "plain words")
    write(tmp_path / "private/diary.txt", "plain words")
    links = {"env.txt": ".env", "keys": "../.ssh", "more": "../private"}
    for name, target in links.items():
        (tmp_path / "docs" / name).symlink_to(target)
    ids, report = read(tmp_path / "docs", follow_links=follow)
    assert ids == ["more/diary.txt"] * follow
    reasons = {".env": "hidden", "env.txt": "secret", "keys": "secret"}
    reasons |= {} if follow else {"more": "outside"}
    assert report.left_out == {str(tmp_path / "docs" / name): why for name, why in reasons.items()}


def test_a_link_into_another_given_folder_is_not_outside(tmp_path):
    write(tmp_path / "b/x.txt", "words")
    write(tmp_path / "a/y.txt", "words")
    (tmp_path / "a/link").symlink_to(tmp_path / "b")
    ids, report = read(tmp_path / "a", tmp_path / "b")
    assert (ids, report.left_out) == (["y.txt", "x.txt"], {})
