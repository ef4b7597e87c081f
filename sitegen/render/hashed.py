"""Files named for their content, so that a cached page never meets a script or data of another build."""

import hashlib
import json
from pathlib import PurePosixPath

from sitegen.output import Put

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), check_circular=False).encode


class HashedFiles:
    def __init__(self, put: Put) -> None:
        self.put = put

    def add(self, name: str, content: bytes) -> str:
        """Store the content, and return its path: `name` with a hash before the ending."""
        path = PurePosixPath(name)
        hashed = str(path.with_stem(f"{path.stem}.{hashlib.sha256(content).hexdigest()[:10]}"))
        self.put(hashed, content)
        return hashed

    def add_data(self, kind: str, data: object) -> str:
        """Store data as a script, since a page opened from a file may run scripts but may not fetch."""
        return self.add(f"data/{kind}.js", f"sitegenData({script_json(data)});\n".encode())


def script_json(data: object) -> str:
    """JSON that cannot end the script element that holds it."""
    return _encode(data).replace("<", "\\u003c")
