"""Asks a language model for a name and a one-line summary of each folder."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from searchclust import Labeller, Options, about, hookimpl
from searchclust.folders.labels import Label, LabelRequest
from searchclust_plugins.labellers.llm.prompt import messages_for, read_reply

_AT_ONCE = 4  # requests
_MOST_FOLDERS = 40  # on one level; smaller ones beyond these keep their labels


class LlmOptions(Options, frozen=True):
    examples: Annotated[
        int, about("How many hits of each folder the model is shown.", ge=1, le=30)
    ] = 8
    timeout: Annotated[float, about("Seconds to wait for each reply.", gt=0, le=300)] = 30


def label(request: LabelRequest, options: LlmOptions) -> list[Label | None]:
    """One request for each folder, since small models lose their way in a list of folders."""
    from searchclust_plugins.labellers.llm import cache
    from searchclust_plugins.labellers.llm.server import ChatServer

    server, failed = ChatServer.from_environment(), threading.Event()

    def ask(group: int) -> Label | None:
        if group >= _MOST_FOLDERS or failed.is_set():
            return None
        messages = messages_for(request, group, options.examples)
        key = server.url, server.model, messages
        if (reply := cache.get(key)) is not None:
            return read_reply(reply)
        try:
            reply = server.reply(messages, options.timeout)
        except BaseException:
            failed.set()  # the requests that are still waiting would only fail as slowly
            raise
        if (found := read_reply(reply)).text:
            cache.put(key, reply)
        return found

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return list(pool.map(ask, range(len(request.membership))))


@hookimpl
def searchclust_labellers() -> list[Labeller]:
    summary = "Asks an OpenAI-compatible server for a name and a summary of each folder."
    return [Labeller("llm", label, LlmOptions, summary)]
