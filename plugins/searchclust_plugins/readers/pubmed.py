"""PubMed's XML, as efetch and the yearly baseline give it."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from searchclust import hookimpl
from searchclust.reading import Reader, Record, Source, Withdrawn
from searchclust.reading.catalogue import Paths, joined, paper, source_elements, xml_values
from searchclust.reading.markup import texts, xml_root

_ROOTS = ("PubmedArticleSet", "PubmedBookArticleSet", "PubmedArticle", "MedlineCitationSet")


def _abstract(record: Element) -> list[str]:
    """The parts with their labels, on one line, as the MEDLINE format has them."""
    parts = [
        ": ".join(filter(None, [part.get("Label"), *texts(part, ".")]))
        for part in record.iterfind(".//Abstract/AbstractText")
    ]
    return [" ".join(parts)] if parts else []


def _authors(record: Element) -> list[str]:
    names = joined("Author", "LastName", "ForeName", "CollectiveName")
    lists = (found for found in record.iter("AuthorList") if found.get("Type") != "editors")
    return [name for found in lists for name in names(found)]


# A record also holds the ids of the works that it cites, so those paths start from its top.
_PATHS: Paths = {
    "id": ["PMID", "*/PMID"],
    "title": [".//ArticleTitle", ".//BookTitle", ".//VernacularTitle"],
    "text": [_abstract, ".//OtherAbstract/AbstractText"],
    "authors": [_authors],
    "group_authors": [".//Author/CollectiveName"],
    "year": [".//PubDate/Year", ".//PubDate/MedlineDate", ".//ArticleDate/Year"],
    "venue": [".//Journal/Title", ".//Journal/ISOAbbreviation", ".//BookTitle"],
    "keywords": [".//Keyword", ".//MeshHeading/DescriptorName"],
    "doi": [".//ELocationID[@EIdType='doi']", "*/ArticleIdList/ArticleId[@IdType='doi']"],
    "type": [".//PublicationType"],
    "volume": [".//JournalIssue/Volume"],
    "issue": [".//JournalIssue/Issue"],
    "pages": [".//MedlinePgn"],
    "language": [".//Language"],
    "standard_number": [".//Book/Isbn", ".//Journal/ISSN"],
}
_RECORDS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation", "DeleteCitation")


def read(source: Source) -> Iterator[Record]:
    for place, record in source_elements(source, *_RECORDS):
        if record.tag == "DeleteCitation":
            yield from map(Withdrawn, texts(record, "PMID"))
        else:
            values = xml_values(record, _PATHS)
            links = [f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" for pmid in values["id"]]
            yield from paper(source, place, values | {"url": links})


@hookimpl
def searchclust_readers() -> list[Reader]:
    return [Reader("pubmed", read, (), "PubMed XML", lambda head: xml_root(head) in _ROOTS)]
