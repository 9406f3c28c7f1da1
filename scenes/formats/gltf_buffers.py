"""The arrays of a glTF file: its buffers, with meshopt and Draco undone."""

import base64
import json
from functools import cache
from typing import Any

import numpy as np

from . import limits
from .side_files import SideFiles

TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
DRACO, MESHOPT = (
    "KHR_draco_mesh_compression",
    ("EXT_meshopt_compression", "KHR_meshopt_compression"),
)


def embedded(uri: str) -> bytes | None:
    return base64.b64decode(uri.partition(",")[2]) if uri.startswith("data:") else None


class Buffers:
    def __init__(self, data: bytes, side_files: SideFiles) -> None:
        self._side_files, self._chunk = side_files, memoryview(b"")
        if data.startswith(b"glTF"):
            if (length := int.from_bytes(data[8:12], "little")) > len(data):
                raise ValueError(f"it is cut short, at {len(data):,} of {length:,} bytes")
            end = 20 + int.from_bytes(data[12:16], "little")
            data, self._chunk = data[20:end], memoryview(data)[end + 8 :]
        self.header: dict[str, Any] = json.loads(data.rstrip(b"\0 "))
        if not str(self.header.get("asset", {}).get("version", "")).startswith("2"):
            raise ValueError("it is not glTF 2")
        self.buffer = cache(self._buffer)
        self.view = cache(self._view)
        self.accessor = cache(self._accessor)

    def _buffer(self, number: int) -> memoryview:
        if (uri := self.header["buffers"][number].get("uri")) is None:
            return self._chunk
        return memoryview(embedded(uri) or self._side_files.get(uri))

    def _view(self, number: int) -> memoryview:
        view = self.header["bufferViews"][number]
        packed = next(filter(None, map(view.get("extensions", {}).get, MESHOPT)), None)
        source = packed or view
        data = self.buffer(source["buffer"])[source.get("byteOffset", 0) :][: source["byteLength"]]
        if packed is None:
            return data
        import meshopt

        shape = packed["count"], packed["byteStride"]
        rows = meshopt.decode_gltf_buffer(bytes(data), *shape, packed["mode"], packed.get("filter"))
        return memoryview(rows.tobytes())

    def _rows(self, place: dict[str, Any], count: int, width: int, kind: int) -> np.ndarray:
        number, item = place["bufferView"], np.dtype(TYPES[kind])
        stride = self.header["bufferViews"][number].get("byteStride") or width * item.itemsize
        data, start = self.view(number), place.get("byteOffset", 0)
        if count and start + (count - 1) * stride + width * item.itemsize > len(data):
            raise ValueError("an accessor reaches past the end of its buffer")
        return np.ndarray((count, width), item, data, start, (stride, item.itemsize))

    def _accessor(self, number: int) -> np.ndarray:
        own = self.header["accessors"][number]
        count, width, kind = own["count"], WIDTHS[own["type"]], own["componentType"]
        limits.check(count, 3 * limits.TRIANGLES, "values in one array")
        if "bufferView" in own:
            values = self._rows(own, count, width, kind)
        else:
            values = np.zeros((count, width), TYPES[kind])
        if sparse := own.get("sparse"):
            where, values = sparse["indices"], values.copy()
            changed = self._rows(where, sparse["count"], 1, where["componentType"])[:, 0]
            values[changed] = self._rows(sparse["values"], sparse["count"], width, kind)
        return scaled(values, own)

    def arrays(self, primitive: dict[str, Any], names: list[str]) -> dict[str, np.ndarray]:
        """Those of the named attributes that it has, and its `indices`."""
        numbers = {name: n for name, n in primitive["attributes"].items() if name in names}
        found = {}
        if draco := primitive.get("extensions", {}).get(DRACO):
            import DracoPy

            decoded = DracoPy.decode(bytes(self.view(draco["bufferView"])))
            by_id = {attribute["unique_id"]: attribute["data"] for attribute in decoded.attributes}
            found["indices"] = np.asarray(decoded.faces)
            for name in numbers.keys() & draco["attributes"].keys():
                values = np.asarray(by_id[draco["attributes"][name]])
                found[name] = scaled(values, self.header["accessors"][numbers[name]])
        elif "indices" in primitive:
            found["indices"] = self.accessor(primitive["indices"])
        return found | {name: self.accessor(n) for name, n in numbers.items() if name not in found}


def scaled(values: np.ndarray, accessor: dict[str, Any]) -> np.ndarray:
    if accessor.get("normalized") and values.dtype.kind in "iu":
        return np.maximum(values / np.iinfo(values.dtype).max, -1)
    return values
