"""Files named for their content, so that a cached page never meets a script or data of another build."""

import hashlib
from pathlib import PurePosixPath

from pydantic_core import to_json

from sitegen.output import Put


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
        return self.add(f"data/{kind}.js", b"sitegenData(%b);\n" % script_json(data))


def script_json(data: object) -> bytes:
    """Return JSON that cannot end the script element that holds it."""
    return to_json(data, inf_nan_mode="null").replace(b"<", b"\\u003c")
