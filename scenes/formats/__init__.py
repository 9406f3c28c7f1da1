"""One module per scene format. Importing this table loads none of them."""

# Where an archive or a benchmark has one scene in several formats, the first of these is read.
READERS = {
    ".glb": "gltf",
    ".gltf": "gltf",
    ".obj": "obj",
    ".dae": "dae",
    ".kmz": "archive",
    ".fbx": "fbx",
    ".usdz": "archive",
    ".usd": "usd",
    ".usdc": "usd",
    ".usda": "usd",
    ".skp": "skp",
    ".3ds": "fbx",
    ".ply": "single_mesh",
    ".off": "single_mesh",
    ".stl": "single_mesh",
    ".blend": "blend",
    ".zip": "archive",
}

# 3D formats that are named to the user, not passed over like other files.
UNREAD = frozenset(
    {".3dm", ".3mf", ".abc", ".c4d", ".dwg", ".dxf", ".ifc", ".iges", ".igs", ".lwo", ".lxo", ".ma"}
    | {
        ".max",
        ".mb",
        ".rvt",
        ".sh3d",
        ".sldasm",
        ".sldprt",
        ".step",
        ".stp",
        ".vox",
        ".wrl",
        ".x3d",
    }
)


class NotRead(ValueError):
    """The file may be sound, but there is no reader for it here."""


class NoScene(ValueError):
    """An archive holds nothing in 3D."""
