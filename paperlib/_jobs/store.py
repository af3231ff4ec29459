"""Tables as Parquet files, each written whole and checked when it is read."""

import json
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from paperlib._files.writing import atomic

FORMAT = 1
# Parquet's own checksums leave out the footer, with the columns' names. Ours covers every byte.
CHECKSUM = b"paperlib_sha256"
BLANK = b"0" * 64  # stands in the digest's place while that is taken


def write(table: pd.DataFrame, path: Path) -> None:
    """Write a table with its ``attrs`` and the format version, or leave the old file as it was."""
    attrs = {"PANDAS_ATTRS": json.dumps(table.attrs | {"paperlib_format": FORMAT})}
    bare = table.copy(deep=False)
    bare.attrs = {}
    arrow, buffer = pa.Table.from_pandas(bare, preserve_index=False), BytesIO()
    schema = arrow.schema.with_metadata(arrow.schema.metadata | attrs)
    with parquet.ParquetWriter(buffer, schema, compression="zstd") as writer:
        writer.write_table(arrow)
        # Named twice, so that damage to either name does not pass for a file without a checksum.
        writer.add_key_value_metadata({CHECKSUM: CHECKSUM + BLANK})
    content = buffer.getvalue()
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as draft:
        draft.write_bytes(_signed(content))


def read(path: Path) -> pd.DataFrame:
    """Read what `write` wrote. Files from release 0.1.0 have no checksum."""
    content = path.read_bytes()
    try:
        if CHECKSUM in content and _signed(content) != content:
            raise ValueError("its checksum does not match")
        table = pd.read_parquet(BytesIO(content))
    except (OSError, ValueError, pa.ArrowException) as error:
        raise ValueError(f"{path} is damaged: {error}") from error
    version = table.attrs.pop("paperlib_format", None)
    if version != FORMAT:
        raise ValueError(f"{path} has format {version}, but this paperlib reads format {FORMAT}.")
    return table


def find(path: Path) -> pd.DataFrame | None:
    """The table, unless it is absent or damaged, and so has to be made again."""
    try:
        return read(path)
    except (FileNotFoundError, ValueError):
        return None


def _signed(content: bytes) -> bytes:
    """The content with its digest in place."""
    before, name, after = content.rpartition(CHECKSUM)
    head, tail = before + name, after[len(BLANK) :]
    return head + sha256(head + BLANK + tail).hexdigest().encode() + tail
