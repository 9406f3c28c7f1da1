"""The command line's grammar. Each option is the keyword of the same name in Python."""

import argparse
from importlib.metadata import version
from typing import Any, NoReturn

from ..runtime.errors import UsageError

CAMERAS = "the cameras: planned (default), paper, equator, salient or geodesic"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f'{message[0].upper()}{message[1:]}. See "{self.prog} --help".')


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        print("sceneseek", version("sceneseek"))
        parser.exit()


def parser() -> Parser:
    top = Parser(
        prog="sceneseek",
        description="Rank 3D scenes for a photo, sketch, sentence or scene, and say why.",
        epilog="Start with: sceneseek demo",
    )
    top.add_argument(
        "--version",
        action=Version,
        nargs=0,
        default=argparse.SUPPRESS,
        help="show the version and exit",
    )
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, example: str) -> Any:
        """Returns the way to add an argument. One that is not given is left to Python's default."""
        own = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"example:\n  sceneseek {name} {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            argument_default=argparse.SUPPRESS,
        )
        own.add_argument("--json", action="store_true", help="print JSON, one object per line")
        return own.add_argument

    def seeing(add: Any) -> None:
        add("--detector", metavar="WEIGHTS", help='YOLO weights by name or path, or "none"')
        add("--views", metavar="RIG", help=CAMERAS)
        add("--vocabulary", metavar="FILE", help="your own places and objects")

    def loading(add: Any) -> None:
        add(
            "--up",
            metavar="AXIS",
            help="x, y, z or, as in --up=-z, their opposites (default: auto)",
        )
        add("--textures", action="append", metavar="DIR", help="another folder to find them in")

    def describing(add: Any) -> None:
        seeing(add)
        loading(add)
        add("--ignore-names", action="store_true", help="take no evidence from file and node names")
        add(
            "--use-names",
            dest="ignore_names",
            action="store_false",
            help="the reverse; the default",
        )

    def learning(add: Any, required: bool) -> None:
        layout = "a subfolder per class, or .cla files"
        add("--queries", required=required, metavar="DIR", help=f"pictures: {layout}")
        add("--targets", metavar="DIR", help=f"scenes: {layout}")
        add("--set", action="append", metavar="METHOD.OPTION=VALUE", help="change an option")
        add("--budget", metavar="quick|paper", help="for a CPU (default), or as published")
        add("--seed", type=int, metavar="N", help="default: 0")
        add("--cache", metavar="DIR", help="for views and features (default: beside the output)")
        seeing(add)

    add = command("demo", "build a few scenes, index them and search them", "--out demo-output")
    add("--out", metavar="DIR", help="for the scenes, library and sheet (default: demo-output)")
    add("--scenes", metavar="DIR", help="use your own scenes instead")

    add = command("index", "add scenes to a library, or update it", "scenes/ --library lib")
    add("inputs", nargs="+", metavar="PATH", help="folders or scene files")
    add("--library", required=True, metavar="LIB", help="a folder; it keeps the options below")
    add("--labels", metavar="SOURCE", help='true classes: "folders", a .cla or CSV file, or "none"')
    add("--exclude", action="append", metavar="PATTERN", help='files or folders, as in "*_lod?.*"')
    add("--model", metavar="MODEL", help='rank by this model from train, or "none"')
    add("--ray", metavar="ADDRESS", help='share the work with a Ray cluster: HOST:PORT, or "auto"')
    describing(add)

    example = '--text "a bedroom with a lamp on a desk" --library lib --out sheet.png'
    add = command("search", "rank a library's scenes and say why", example)
    add("inputs", nargs="*", metavar="IMAGE", help="photos or sketches, one query each")
    add("--text", help="a sentence; beside an image or scene it refines that")
    add("--scene", metavar="FILE", help="a 3D scene as the query")
    add("--library", required=True, metavar="LIB", help="made by index")
    add("--top", type=int, metavar="N", help="results per query (default: 10)")
    add("--method", metavar="NAME", help="default: the library's model, or semantic")
    add("--model", metavar="MODEL", help="a model from train, for this search alone")
    add("--with", dest="with_", action="append", metavar="OBJECT", help="only scenes that hold it")
    add("--without", action="append", metavar="OBJECT", help="only scenes that do not")
    add(
        "--class", dest="class_", action="append", metavar="PLACE", help="only scenes of this class"
    )
    add("--under", action="append", metavar="DIR", help="only scenes below this folder")
    add("--up", metavar="AXIS", help="of a scene that is the query")
    add("--exact", action="store_true", help="score every scene, however large the library")
    add("--paths", action="store_const", const="\n", help="print only the paths, one per line")
    add("--paths0", dest="paths", action="store_const", const="\0", help="the same, for xargs -0")
    add("--out", metavar="PNG", help="draw a result sheet")

    add = command("serve", "search in a web page", "--library lib --port 8000")
    add("--library", required=True, metavar="LIB", help="made by index")
    add("--port", type=int, metavar="N", help="default: 8000; 0 takes any that is free")
    add("--host", metavar="ADDRESS", help="default: 127.0.0.1; any other needs a token")
    add("--token", metavar="SECRET", help="that visitors must have (default: $SCENESEEK_TOKEN)")

    add = command("correct", "set one scene's class", "loft.glb --class kitchen --library lib")
    add("inputs", nargs=1, metavar="FILE", help="a scene of the library")
    add("--class", dest="class_", required=True, metavar="PLACE", help='or "none" to take it back')
    add("--library", required=True, metavar="LIB", help="made by index")

    summary = "list the class, objects and relations of a scene or photo"
    add = command("inspect", summary, "room.glb --out room.png --out room.graphml")
    add("inputs", nargs="+", metavar="FILE", help="scenes or pictures")
    describing(add)
    add("--library", metavar="LIB", help="use this library's options and words")
    add("--out", action="append", metavar="FILE", help=".png or .graphml; {name} is the input's")

    add = command("render", "write a scene's views and a contact sheet", "room.glb --out views/")
    add("inputs", nargs=1, metavar="FILE", help="a scene")
    add("--out", required=True, metavar="DIR", help="the folder to write to")
    add("--views", metavar="RIG", help=CAMERAS)
    add("--style", metavar="STYLE", help="colour (default), depth, silhouette, contour or faces")
    add("--size", type=int, metavar="PIXELS", help="of each view (default: 320)")
    add("--seed", type=int, metavar="N", help="other than 0, plans new cameras")
    loading(add)

    add = command("tree", "show the scene semantic tree", "--library lib --out tree.png")
    add("--library", metavar="LIB", help="without one, the tree comes from WordNet alone")
    add("--out", action="append", metavar="FILE", help=".png or .graphml")

    example = "--object bathtub --class bathroom --library lib"
    add = command("relate", "show how objects and classes relate", example)
    add("--object", metavar="WORD", help="alone: the classes that it points to")
    add("--class", dest="class_", metavar="WORD", help="alone: what characterises it")
    add("--library", metavar="LIB", help="without one, the answer comes from WordNet alone")
    add("--top", type=int, metavar="N", help="rows per table (default: 10)")
    add("--out", action="append", metavar="FILE", help=".csv, or .png for a heat map")

    example = "--queries photos/ --targets scenes/ --out model.safetensors"
    add = command("train", "train a method on labelled pictures and scenes", example)
    learning(add, required=True)
    add("--out", required=True, metavar="MODEL", help="the file to write")
    add("--method", metavar="NAME", help="default: drf; or FILE.py:Class")
    add("--library", metavar="LIB", help="also learn from its given and corrected classes")
    add("--unlabelled", action="append", metavar="DIR", help="more scenes, without classes")

    example = "--queries photos/ --targets scenes/ --methods drf,drf-ce,cosine --out results/"
    add = command("benchmark", "train and test methods side by side", example)
    learning(add, required=False)
    add("--methods", metavar="A,B", help="names, FILE.py:Class or NAME=METHOD (default: drf)")
    add("--out", metavar="DIR", help="for tables and plots (default: benchmark-output)")
    add("--ranks", action="append", metavar="NAME=DIR_OR_ZIP", help="another lab's ranked lists")
    add("--folds", type=int, metavar="N", help="where the data has no split (default: 5)")
    add("--shots", type=int, metavar="N", help="keep only so many training labels per class")
    add("--shuffle-labels", action="store_true", help="a control: AP should fall to chance")
    add("--repeat", metavar="RECORD", help="run an earlier record.json again")

    add = command("methods", "list the retrieval methods, or the options of some", "drf vmv-vgg")
    add("inputs", nargs="*", metavar="NAME", help="show these methods' options")

    example = "--distances run.txt --queries queries.cla --targets targets.cla"
    add = command("evaluate", "score a retrieval run by SHREC's measures", example)
    add("--distances", metavar="FILE", help="a matrix with a row per query")
    add("--ranks", metavar="DIR_OR_ZIP", help="a ranked list per query")
    add("--queries", required=True, metavar="CLA", help="the queries' classes")
    add("--targets", required=True, metavar="CLA", help="the targets' classes")
    add(
        "--order", metavar="listing|id", help="of the matrix's rows and columns, if that is unclear"
    )
    return top
