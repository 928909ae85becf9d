"""A result as one HTML file that needs no server, no network and no script."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files

from markupsafe import Markup

from searchclust.result import Result
from searchclust.web import pictures, views
from searchclust.web.rendering import render


def to_html(result: Result) -> str:
    """Each hit is in the file once. A link to a folder shows its hits through CSS `:target`."""
    nodes = views.folder_nodes(result, lambda id_: f"#f{id_}")
    folders = list(views.walk(nodes))
    style = (files(__package__) / "static" / "style.css").read_text(encoding="utf-8")
    for name in (f"f{node.id}".replace(".", r"\.") for node in folders):
        style += f"#{name}:target ~ * .{name} {{ display: block; }}\n"
    cards = views.cards(result.hits, nodes)
    years = {card.document.id: views.year_of(card.document) for card in cards}
    return render(
        "report.html",
        result=result,
        nodes=nodes,
        folders=folders,
        cards=cards,
        tiles=pictures.treemap(nodes),
        map=pictures.hit_map(result.hits, pictures.positions(result), nodes, None),
        bars={
            f.id: pictures.year_bars(Counter(filter(None, map(years.get, f.ids)))) for f in folders
        },
        style=Markup(style),
        style_hash=b64encode(sha256(style.encode()).digest()).decode(),
    )
