"""Results out: a table for spreadsheets, and records for reference managers."""

from searchclust.formats.citations import to_bibtex, to_ris
from searchclust.formats.table import to_csv

__all__ = ["to_bibtex", "to_csv", "to_ris"]
