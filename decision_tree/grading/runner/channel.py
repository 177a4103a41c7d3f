"""Messages between the grader and a runner: one line of JSON each."""

import json
from typing import IO, Any

LONGEST_MESSAGE = 16 * 2**20


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer

    def send(self, **message: Any) -> None:
        self.writer.write(json.dumps(message).encode() + b"\n")
        self.writer.flush()

    def receive(self, longest: int = LONGEST_MESSAGE) -> dict[str, Any]:
        line = self.reader.readline(longest)
        if not line:
            raise EOFError
        return dict(json.loads(line))
