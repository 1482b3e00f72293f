"""Sixty simulated students typing on the Explore page: `python -m benchmarks.classroom [MINUTES]`.

Each speaks Streamlit's own protocol over a WebSocket on loopback, and changes its text every 1 to 3 seconds.
"""

import asyncio
import json
import random
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from urllib.parse import urlencode

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.corpus import mixed_text
from benchmarks.report import print_table
from tests.browser.driving import serving
from tokenizer import samples

STUDENTS = 60
GPT2 = {"tokenizer": "hub:openai-community/gpt2"}
_WORDS = samples.text("prose.txt").split()


class Visitor:
    def __init__(self, socket: ClientConnection, page: str = "", address: dict[str, str] = GPT2) -> None:
        self._socket, self._page, self._address = socket, page, address
        self.component = self.fragment = self.text_area = self.shown = ""
        self.errors = 0

    async def run(self, widget: str = "", fragment: str = "", **value: str) -> float:
        """Ask for a run of the page, and return the seconds until it has finished."""
        request = BackMsg()
        rerun = request.rerun_script
        rerun.query_string, rerun.page_name, rerun.fragment_id = urlencode(self._address), self._page, fragment
        if widget:
            rerun.widget_states.widgets.add(id=widget, **value)
        started = time.perf_counter()
        await self._socket.send(request.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self._socket.recv(decode=False), 120))
            element = reply.delta.new_element
            self.errors += element.HasField("exception")
            self.text_area = element.text_area.id or self.text_area
            if element.bidi_component.component_name == "tokenizer_explore":
                self.component, self.shown = element.bidi_component.id, element.bidi_component.json
                self.fragment = reply.delta.fragment_id
            if reply.HasField("script_finished") and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return time.perf_counter() - started

    async def type(self, text: str) -> float:
        view = {"text": text, "arrival": ""}
        seconds = await self.run(self.component, self.fragment, json_value=json.dumps({"view": view}))
        self.errors += json.loads(self.shown)["view"]["text"] != text
        return seconds


async def _join(server: str, page: str = "", address: dict[str, str] = GPT2) -> Visitor:
    socket = await connect(server.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None)
    visitor = Visitor(socket, page, address)
    await visitor.run()
    return visitor


async def _typing_during(students: list[Visitor], event: Callable[[], Awaitable[object]]) -> str:
    waits: list[float] = []
    happening = asyncio.ensure_future(event())

    async def keep_typing(student: Visitor, chance: random.Random) -> None:
        await asyncio.sleep(chance.uniform(0, 2))
        while not happening.done():
            start = chance.randrange(len(_WORDS) - 20)
            waits.append(await student.type(" ".join(_WORDS[start : start + chance.randint(4, 16)])))
            await asyncio.sleep(max(0, chance.uniform(1, 3) - waits[-1]))

    started = time.perf_counter()
    await asyncio.gather(happening, *(keep_typing(s, random.Random(at + started)) for at, s in enumerate(students)))
    p95 = statistics.quantiles(waits, n=20)[-1] * 1000
    return f"p50 {statistics.median(waits) * 1000:.0f} ms, p95 {p95:.0f} ms, longest {max(waits):.1f} s"


async def _measure(server: str, process: psutil.Process, minutes: float) -> None:
    students = [await _join(server) for _ in range(STUDENTS)]
    await _typing_during(students, lambda: asyncio.sleep(15))
    before = process.memory_info().rss / 1e6
    rows = [
        ["Class of 60, GPT-2", "Figure"],
        [f"Typing for {minutes:g} min", await _typing_during(students, lambda: asyncio.sleep(minutes * 60))],
        [
            "Memory of the server, without its workers",
            f"{before:.0f} MB, then {process.memory_info().rss / 1e6:.0f} MB",
        ],
    ]

    async def train() -> None:
        trainer = await _join(server, "train", {**GPT2, "recipe": "huggingface", "count": "2000", "read_as": "text"})
        await asyncio.sleep(2)
        took.append(await trainer.run(trainer.text_area, string_value=corpus))
        students.append(trainer)

    async def load() -> None:
        await asyncio.sleep(2)
        started = time.perf_counter()
        students.append(await _join(server, address={"tokenizer": "hub:FacebookAI/xlm-roberta-base"}))
        took.append(time.perf_counter() - started)
        await asyncio.sleep(5)  # its diagnosis goes on in the background

    corpus, took = mixed_text(1_000_000), list[float]()
    for what, event in (("trains 2,000 merges on 1 MB", train), ("loads XLM-R, 250k tokens", load)):
        figure = await _typing_during(students[:STUDENTS], event)
        rows.append([f"While one {what} ({took[-1]:.1f} s)", figure])
    print_table([*rows, ["Errors", str(sum(student.errors for student in students))]])


def main(minutes: float = 10) -> None:
    with serving() as (server, process):
        asyncio.run(_measure(server, psutil.Process(process.pid), minutes))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
