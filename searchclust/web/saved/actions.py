"""What the API and the page both do with saved folders."""

from starlette.requests import Request
from starlette.responses import Response

from searchclust.errors import OptionError
from searchclust.folders.saved import exports
from searchclust.index import Index
from searchclust.result import Folder
from searchclust.web.attachments import attachment
from searchclust.web.pages.frame import language_of
from searchclust.web.saved.access import EditAccess
from searchclust.web.saved.opening import readable
from searchclust.web.saved.schemas import Edit, Edited, SavedExport


def apply(index: Index, edit: Edit) -> Edited:
    saved, made, new = index.saved(edit.name), list[Folder](), list[str]()
    if edit.revision is None and edit.action not in ("refresh", "publish", "unpublish"):
        raise OptionError("An edit needs the revision that it is based on.")
    saved.revision = edit.revision or saved.revision
    label, folder = edit.label or "", edit.folder or ""
    if edit.action in ("move", "exclude") and not edit.ids:
        raise OptionError("Choose some hits first.")
    if edit.action in ("rename", "move", "split", "nest", "delete") and not folder:
        raise OptionError("Choose a folder first.")
    match edit.action:
        case "rename":
            saved.rename(folder, label)
        case "move":
            saved.move(edit.ids, folder)
        case "exclude":
            saved.exclude(edit.ids)
        case "add":
            made = [saved.add_folder(label, edit.ids, parent=edit.parent, gather=edit.gather)]
        case "accept":
            made = [saved.accept(label)]
        case "merge":
            made = [saved.merge(filter(None, [folder, *edit.folders]), edit.label)]
        case "split":
            made = saved.split(folder, edit.parts)
        case "nest":
            saved.nest(folder, edit.parent)
        case "delete":
            saved.delete_folder(folder)
        case "refresh":
            new = [hit.id for hit in saved.refresh()]
        case "undo" | "publish" | "unpublish" | "remove":
            getattr(saved, edit.action)()
    return Edited(saved.revision, [each.id for each in made], new)


def exported(request: Request, asked: SavedExport) -> Response:
    saved = readable(request, asked.name)
    if asked.format == "json":
        EditAccess.of(request).require_editor(request)
    folder = saved.folder(asked.folder) if asked.folder else None
    only = {hit.id for hit in folder.hits} if folder else None
    content = exports.export(saved.view, asked.format, only, language_of(request))
    name = f"{saved.name} {folder.label if folder else ''}"
    if asked.format == "summary":
        return attachment(content, f"{name} summary", "csv")
    return attachment(content, name, asked.format)
