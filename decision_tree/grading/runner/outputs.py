"""Collect what a cell prints and displays, in the notebook's format."""

import base64
import io
import json
import sys
from collections.abc import Callable
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher

MOST_LINES = 1000
CUT = "\n... Output truncated ...\n"


class Outputs:
    """The outputs of one cell, up to `room` characters. Errors and results are always kept."""

    def __init__(self, room: int = 0) -> None:
        self.items: list[dict[str, Any]] = []
        self.room, self.lines = room, 0
        self.cut = self.clear_at_next = False

    def add(self, output: dict[str, Any], size: int = 0) -> None:
        if self.clear_at_next:
            self.items, self.clear_at_next = [], False
        if size > self.room:
            return self._cut()
        self.room -= size
        self.items.append(output)

    def write(self, name: str, text: str) -> None:
        if self.lines >= MOST_LINES or len(text) > self.room:
            return self._cut()
        self.lines += text.count("\n")
        if self.items and self.items[-1].get("name") == name and not self.clear_at_next:
            self.items[-1]["text"].append(text)
            self.room -= len(text)
        else:
            self.add({"output_type": "stream", "name": name, "text": [text]}, len(text))

    def finish(self) -> list[dict[str, Any]]:
        return [
            output | {"text": "".join(output["text"])} if "text" in output else output
            for output in self.items
        ]

    def _cut(self) -> None:
        if not self.cut:
            self.items.append({"output_type": "stream", "name": "stdout", "text": [CUT]})
        self.cut = True


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, receive: Callable[[str], None]) -> None:
        self.receive = receive

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if text:
            self.receive(text)
        return len(text)

    def fileno(self) -> int:
        return 1  # What is written there is dropped.

    def close(self) -> None:
        pass


def bundle(kind: str, data: dict[str, Any]) -> tuple[dict[str, Any], int]:
    text = json.dumps(data, default=lambda raw: base64.b64encode(raw).decode())
    return {"output_type": kind, "data": json.loads(text)}, len(text)


class Results(DisplayHook):
    """Receives the value of a cell's last expression."""

    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        output, size = bundle("execute_result", format_dict)
        self.shell.outputs.add(output, size if size > 100 else 0)  # A short one may be a score.

    def finish_displayhook(self) -> None:
        self._is_active = False
        sys.stdout.flush()


class Displays(DisplayPublisher):
    """Receives `display(...)` and plots."""

    shell: Any

    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        output, size = bundle("display_data", data)
        display_id = (options.get("transient") or {}).get("display_id")
        if not options.get("update"):
            return self.shell.outputs.add(output | {"display_id": display_id}, size)
        for earlier in self.shell.outputs.items:
            if earlier.get("display_id") == display_id and size <= self.shell.outputs.room:
                earlier.update(output)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.clear_at_next = wait
        if not wait:
            self.shell.outputs.items = []
