"""A result as one HTML file that needs no server, no network and no script."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from markupsafe import Markup

from searchclust.result import Result
from searchclust.web import hit_map, pictures, tree
from searchclust.web.cards import cards
from searchclust.web.rendering import render
from searchclust.web.translation import language_of_system


def to_html(result: Result, language: str | None = None) -> str:
    """The report in "en" or "zh"; by default, in the language of the environment.

    Each hit is in the file once. A link to a folder shows its hits through CSS `:target`.
    """
    years = {hit.id: hit.document.values("year") for hit in result.hits}
    nodes = tree.folder_nodes(result)
    folders = list(tree.walk(nodes))
    # The report of one folder draws that folder's parts.
    drawn = nodes[0].children if len(nodes) == 1 and nodes[0].children else nodes
    style = (files(__package__) / "static" / "style.css").read_text(encoding="utf-8")
    for name in (f"f{node.id}".replace(".", r"\.") for node in folders):
        style += f"#{name}:target ~ * .{name} {{ display: block; }}\n"
    return render(
        "report.html",
        language or language_of_system(),
        result=result,
        nodes=nodes,
        folders=folders,
        href=lambda node: f"#f{node.id}",
        cards=cards(result.hits, nodes, result.query),
        tiles=pictures.treemap(drawn),
        map=hit_map.hit_map(result.hits, hit_map.positions(result, drawn), drawn, None),
        bars={
            node.id: pictures.year_bars((year, 1) for id_ in node.ids for year in years[id_])
            for node in folders
        },
        style=Markup(style),
        style_hash=b64encode(sha256(style.encode()).digest()).decode(),
    )
