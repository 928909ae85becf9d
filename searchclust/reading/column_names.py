"""The usual names of columns, in English and Chinese, the likeliest first."""

import re
from functools import lru_cache

from searchclust.reading.values import squeeze

ABSTRACT = "abstract abstractnote abstracttext descriptionabstract 摘要 中文摘要 内容摘要 文摘"
DATES = """
    publicationdate datepublished pubdate pubtime dateissued issued published publishedat
    coverdate publisheddate firstpublicationdate date
    发表时间 發表時間 发表日期 出版时间 出版日期 发布时间 发布日期 日期
"""
NAMES = {
    "id": """
        id docid docno documentid uid uuid eid utuniquewosid lensid publicationid pmid paperid
        articleid recordid workid identifier key 编号 編號 文档编号 文献编号 标识符
    """,
    "title": """
        title articletitle documenttitle itemtitle papertitle primarytitle titleprimary headline
        heading
        标题 標題 题名 題名 篇名 题目 題目 论文题目 论文标题 论文名称 文章标题 文献标题 文献题名
        中文标题 中文题名 正题名 书名 書名 subject name displayname 名称 名稱
    """,
    "text": f"""
        text fulltext body content contents 正文 全文 内容 內容 文本 {ABSTRACT}
        summary description snippet excerpt 简介 簡介 内容简介 描述 概要
    """,
    "url": """
        url link identifieruri uri href weburl itemurl articleurl doilink pdflink
        htmlurl externalurl primarylocationlandingpageurl sourcelinkout dimensionsurl
        链接 鏈接 連結 网址 網址 原文链接 全文链接
    """,
    "authors": """
        authorfullnames authors author authornames authorsprimary authorlist
        authorshipsauthordisplayname authorshipsrawauthorname creators creator contributorauthor
        authorstring byline
        作者 著者 责任者 責任者 作者姓名
    """,
    "year": f"""
        year publicationyear pubyear yearpublished publishedyear yearofpublication
        年 年份 年度 出版年 出版年份 发表年份 發表年份 发表年 学位年度 {DATES}
    """,
    "venue": """
        venue sourcetitle journal journaltitle journalname journalbook publicationtitle
        sourcetitleanthologytitle periodicalfull periodicalabbrev publicationname
        primarylocationsourcedisplayname primarylocationdisplayname hostvenuedisplayname
        containertitle booktitle publication conference conferencename
        刊名 期刊 期刊名 期刊名称 期刊名稱 文献来源 来源期刊 来源出版物 出处 出處 会议名称
        source 来源 來源
    """,
    "keywords": """
        keywords keyword authorkeywords indexkeywords keywordsplus meshterms ieeeterms manualtags
        authkeywords keywordlist keywordsdisplayname
        关键词 關鍵詞 关键字 關鍵字 中文关键词 主题词 主題詞
    """,
    "doi": "doi itemdoi doidoi",
    "isbn": "isbn isbns isbn13 isbn10 eisbn printisbn issnisbn isbnissn 书号 書號",
}
ROLES = {role: names.split() for role, names in NAMES.items()}
ABSTRACTS = frozenset(ABSTRACT.split())
QUESTION_AND_ANSWER = ("question,answer", "问题,答案", "问题,回答", "問題,答案", "問題,回答")
LOOSE = frozenset([*DATES.split(), "source", "来源", "來源", "issnisbn", "isbnissn"])
"""These may say more than their role does, or something else, so they stay fields as well."""
PROSE = re.compile(
    r"(my|user|customer|reader)?(review|comment|note|remark|message|feedback)s?(text|body)?"
    r"|评论|評論|书评|评价|备注|備註|笔记"
)
"""Without a column named as the text, these are searched however short their values are."""
NOT_PROSE = re.compile(
    r"affiliation|address|author|editor|inventor|institution|organi[sz]ation|publisher|conference"
    r"|sponsor|fund|references|citation|cited|copyright|licen[cs]e|title|attachment|categor|terms"
    r"|单位|單位|机构|機構|基金|地址|参考文献|出版"
)
"""Columns that have many words in an export, but do not say what a work is about."""
NOT_TITLE = re.compile(
    r"label|categor|class|type|status|sentiment|lang|user|sender|speaker|date|time|created"
    r"|标签|標籤|类别|類別|分类|分類|用户|用戶|时间|時間"
)
"""Columns whose short values do not name a row, even if they all differ."""

_KNOWN = {name: (role, rank) for role, names in ROLES.items() for rank, name in enumerate(names)}


@lru_cache(maxsize=4096)
def usual_name(column: str) -> str | None:
    """The name in `ROLES` that a column has, also with a prefix ("dc:title") or as "Title-题名"."""
    name = squeeze(re.sub(r"(?i)^(dc|dcterms|prism)[.:_]", "", column))
    both = re.fullmatch(r"([a-z]+)([\u3400-\u9fff]+)|([\u3400-\u9fff]+)([a-z]+)", name)
    halves = sorted(filter(None, both.groups()), reverse=True) if both else []
    return next((known for known in (name, *halves) if known in _KNOWN), None)


def role_of(column: str) -> tuple[str, int] | None:
    """A column's role, and its rank among the names for that role."""
    return _KNOWN.get(usual_name(column) or "")
