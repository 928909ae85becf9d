"""The OpenAPI document, made from the same models that check requests."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from inspect import get_annotations
from typing import Any

import msgspec

from searchclust.web import api, carrot2, schemas
from searchclust.web.parsing import ENTRIES
from searchclust.web.saved import api as saved_api

_PLACE = "#/components/schemas/"


@cache
def openapi_document() -> dict[str, Any]:
    endpoints = [*api.ENDPOINTS, *saved_api.ENDPOINTS, *carrot2.ENDPOINTS]
    models = [model for each in endpoints for model in (each.request, each.reply) if model]
    models += [schemas.Error, carrot2.ServiceError]
    _, components = msgspec.json.schema_components(models, ref_template=_PLACE + "{name}")
    paths: dict[str, dict[str, Any]] = {}
    for endpoint in endpoints:
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(
            endpoint, components
        )
    return {
        "openapi": "3.1.0",
        "info": {"title": "searchclust", "version": version("searchclust")},
        "servers": [{"url": "."}],
        "paths": paths,
        "components": {"schemas": components},
    }


def _operation(endpoint: api.Endpoint, components: dict[str, Any]) -> dict[str, Any]:
    error = carrot2.ServiceError if endpoint in carrot2.ENDPOINTS else schemas.Error
    operation: dict[str, Any] = {
        "operationId": f"{endpoint.method.lower()}_{endpoint.handler.__name__}",
        "summary": endpoint.handler.__doc__,
        "responses": {
            "200": {"description": "The answer.", **_json(endpoint.reply)}
            if endpoint.reply
            else {"description": "A file."},
            "default": {"description": "A refusal or a failure, and its cause.", **_json(error)},
        },
    }
    if endpoint.method == "POST":
        operation["requestBody"] = {"required": True, **_json(endpoint.request)}
    elif endpoint.request:
        operation["parameters"] = list(_parameters(endpoint.request, components))
    return operation


def _json(model: type) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": {"$ref": _PLACE + model.__name__}}}}


def _parameters(request: type, components: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The request's own fields come before those that it inherits."""
    model = components[request.__name__]
    for field in (field for each in request.__mro__ for field in get_annotations(each)):
        if not (own := model["properties"].get(field)):
            continue
        schema = {"type": "array", "items": {"type": "string"}} if field in ENTRIES else own
        for name, description in ENTRIES.get(field, {field: own["description"]}).items():
            yield {
                "name": name,
                "in": "query",
                "required": field in model.get("required", ()),
                "description": description,
                "schema": schema,
            }
