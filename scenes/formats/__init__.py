"""One module per scene format. Importing this table loads none of them."""

READERS = {
    ".glb": "gltf",
    ".gltf": "gltf",
    ".obj": "obj",
    ".off": "single_mesh",
    ".ply": "single_mesh",
    ".stl": "single_mesh",
}
# By specification, or OFF by the custom of its viewer, though not every exporter obeys.
Y_UP = frozenset({".glb", ".gltf", ".off"})

# 3D formats that are named to the user, not passed over like other files.
UNREAD = frozenset(
    {".3dm", ".3ds", ".3mf", ".abc", ".blend", ".c4d", ".dae", ".dwg", ".fbx", ".ifc", ".kmz"}
    | {".lwo", ".ma", ".max", ".mb", ".rvt", ".sh3d", ".skp", ".step", ".stp", ".usd", ".usda"}
    | {".usdc", ".usdz", ".vox", ".wrl", ".x3d"}
)
