"""LaTeX as plain text, for documents and for the values of BibTeX."""

import logging
from functools import cache
from typing import Any

_SYMBOLS = {
    **{"textbraceleft": "{", "textbraceright": "}", "textunderscore": "_", "textbar": "|"},
    **{"textasciicircum": "^", "textless": "<", "textgreater": ">"},
    **{name: name for name in ("TeX", "LaTeX", "BibTeX")},
    **{"par": "\n\n", "item": "\n\n", "newline": "\n", "xspace": " "},
}
# A macro's arguments are written "{" for a required one, "[" for an optional one, "*" for a star.
_SILENT = {
    **dict.fromkeys(("cite", "citep", "citet", "autocite", "parencite", "textcite"), "*[[{"),
    **dict.fromkeys(("ref", "eqref", "autoref", "cref", "Cref", "pageref", "label"), "*{"),
    **dict.fromkeys(("includegraphics", "vspace", "hspace", "bibitem", "color"), "*[{"),
    **dict.fromkeys(("input", "include", "bibliography", "bibliographystyle", "index"), "{"),
    **dict.fromkeys(("pagestyle", "thispagestyle", "thanks", "cline", "usetheme"), "{"),
    **dict.fromkeys(("setlength", "setcounter", "addtocounter"), "{{"),
    **dict.fromkeys(("maketitle", "today"), ""),
}
_LAST_ARGUMENT_SHOWN = {
    **dict.fromkeys(("texttt", "textsf", "textup", "textmd", "mbox", "url", "path"), "{"),
    **dict.fromkeys(("href", "hypertarget", "hyperlink", "textcolor", "colorbox"), "{{"),
    **dict.fromkeys(("multicolumn", "multirow", "resizebox"), "{{{"),
}
_SET_APART = dict.fromkeys(("caption", "footnote", "paragraph", "subparagraph"), "*[{")


def to_text(latex: str) -> str:
    parsing, converter = _converter()
    return str(converter.latex_to_text(latex, latex_context=parsing))


@cache
def _converter() -> tuple[Any, Any]:
    """pylatexenc's tables, with what they lack, and without placeholders such as "<cit.>"."""
    from pylatexenc import latex2text, latexwalker, macrospec

    def last_argument(node: Any, l2tobj: Any) -> str:
        shown = l2tobj.nodelist_to_text(node.nodeargd.argnlist[-1:]) if node.nodeargd else ""
        return f" {shown} " if node.macroname in _SET_APART else str(shown)

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    shown = _LAST_ARGUMENT_SHOWN | _SET_APART
    parsing = latexwalker.get_default_latex_context_db()
    arguments = [macrospec.MacroSpec(name, spec) for name, spec in (_SILENT | shown).items()]
    parsing.add_context_category("more", macros=arguments, prepend=True)
    texts = _SYMBOLS | dict.fromkeys(_SILENT, "") | dict.fromkeys(shown, last_argument)
    printing = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, text) for name, text in texts.items()]
    printing.add_context_category("more", macros=macros, prepend=True)
    return parsing, latex2text.LatexNodes2Text(latex_context=printing)
