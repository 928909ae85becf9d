from searchclust.cli.demo_documents import package_docstrings

SOURCE = '''
raise SystemExit("a module is read, never run")

class Taper:
    """Short."""

    def apply(self):
        """Multiply a signal by the :class:`Taper`. Its ends then
        fall to ``zero``.

        Parameters
        ----------
        signal : array_like
        """

    def _hidden(self):
        """A private method is left out, however much it has to say."""
'''


def test_public_docstrings_become_documents_of_their_prose(tmp_path):
    for folder in "waves", "waves/tests":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "_tapers.py").write_text(SOURCE)
    [document] = package_docstrings(tmp_path, "waves", "Waves")
    assert document.id == "waves.Taper.apply"
    assert document.title == "Multiply a signal by the Taper"
    assert document.text == "Its ends then fall to zero."
    assert document.fields == {"library": "Waves", "module": "waves"}
