"""One module per scene format. Importing this table loads none of them."""

READERS = {
    ".glb": "gltf",
    ".gltf": "gltf",
    ".obj": "obj",
    ".off": "single_mesh",
    ".ply": "single_mesh",
    ".stl": "single_mesh",
}
Y_UP = frozenset({".glb", ".gltf"})  # by specification, though not every exporter obeys

# 3D formats that are named to the user, not passed over like other files.
UNREAD = frozenset(
    {".3dm", ".3ds", ".3mf", ".abc", ".blend", ".c4d", ".dae", ".dwg", ".fbx", ".ifc", ".kmz"}
    | {".lwo", ".ma", ".max", ".mb", ".rvt", ".sh3d", ".skp", ".step", ".stp", ".usd", ".usda"}
    | {".usdc", ".usdz", ".vox", ".wrl", ".x3d"}
)
