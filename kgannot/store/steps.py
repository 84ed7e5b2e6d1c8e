"""SQL lives in files beside the code that runs it, as named steps."""

import re
from functools import cache
from pathlib import Path


@cache
def sql_steps(module_file: str) -> dict[str, str]:
    """The steps of the `.sql` file with a module's name. Each starts with a line `-- step: name`."""
    _, *parts = re.split(r"(?m)^-- step: (\w+)\n", Path(module_file).with_suffix(".sql").read_text("utf-8"))
    return dict(zip(parts[::2], parts[1::2], strict=True))
