"""The table of retrieval methods. Each is imported only when it is asked for."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module, util
from itertools import product
from pathlib import Path

from ..runtime.digest import digest
from ..runtime.errors import InputError, UsageError, cause
from .method import Method
from .options import configured

BUDGETS = ("quick", "paper")


@dataclass(frozen=True)
class Listing:
    where: str  # module:Class, below this folder
    summary: str
    options: Mapping[str, object] = field(default_factory=dict)


TCL, BOW, CVAE = "baselines.tcl:TCL", "baselines.bow:BoW", "baselines.cvae:CVAE"
RNSRAP, RNIRAP = "baselines.rnsrap:RNSRAP", "baselines.rnsrap:RNIRAP"
CDMR, JESC = "baselines.cdmr:CDMR", "baselines.bof_jesc:BOFJESC"
RUNS_2018: dict[int, dict[str, object]] = {
    1: {"year": 2018, "query_models": 1, "place_models": 1},
    2: {"year": 2018},
    3: {"year": 2018, "query_models": 1, "labels": 2},
}
METHODS = {
    "semantic": Listing("semantic:Semantic", "class, objects, view and relations, untrained"),
    "drf": Listing("drf:DRF", "the joint loss, on the encoder's features"),
    "drf-ce": Listing("drf:DRF", "drf with cross-entropy alone", {"lambda": 1}),
    "drf-vgg16": Listing("drf_vgg:PaperDRF", "DRF as its paper configures it"),
    "drf-vgg16-ce": Listing(
        "drf_vgg:PaperDRF", "drf-vgg16 with cross-entropy alone", {"lambda": 1}
    ),
    "cosine": Listing("baselines.cosine:Cosine", "the best view's cosine"),
    "vmv-vgg": Listing("baselines.vmv:VMV", "views classified by VGG16, and a majority vote"),
    "vmv-alexnet": Listing("baselines.vmv:VMVAlexNet", "the same with a smaller network"),
    "vgg": Listing("baselines.vgg:VGG", "the distance between fc7 features"),
    "mmd-vgg": Listing("baselines.mmd_vgg:MMD", "fine-tuning, then MMD with PCA"),
    "tcl": Listing(TCL, "two streams and the triplet-center loss"),
    "tcl1": Listing(TCL, "one backbone, re-ranked", {"neighbours": 4}),
    "tcl2": Listing(TCL, "three backbones, re-ranked", {"ensemble": True, "neighbours": 4}),
    "tcl3": Listing(TCL, "with wider neighbourhoods", {"ensemble": True, "neighbours": 8}),
    "rnsrap": Listing(RNSRAP, "for sketches, 2019: ensembles, ADDA and detected objects"),
    **{f"rnsrap{n}": Listing(RNSRAP, f"2018, run {n}", run) for n, run in RUNS_2018.items()},
    "rnirap": Listing(RNIRAP, "for photos, 2019: the same with deep features"),
    **{
        f"rnirap{n}": Listing(RNIRAP, f"2018, run {n}", run | {"backbone": "resnet18"})
        for n, run in RUNS_2018.items()
    },
    "bow": Listing(BOW, "labels from the training pictures that share visual words"),
    "bow1": Listing(BOW, "one label each, as bow"),
    "bow2": Listing(BOW, "two labels each", {"labels": 2}),
    "cvae": Listing(CVAE, "a conditional variational autoencoder"),
    "cvae-vgg": Listing(CVAE, "with VGG16 in its encoder", {"backbone": "vgg16"}),
    "bf-fgalif": Listing("baselines.bf_fgalif:BFfGALIF", "bags of Gabor features on contours"),
    "cdmr": Listing(CDMR, "manifold ranking across sketches and models"),
    **{
        f"cdmr{n}": Listing(CDMR, f"σ = {sigma}, α = {alpha}", {"sigma_sm": sigma, "alpha": alpha})
        for n, (sigma, alpha) in enumerate(product((0.1, 0.05), (0.6, 0.3)), 1)
    },
    "sbr-vc": Listing("baselines.sbr_vc:SBRVC", "clustered views and shape context matching"),
    "sbr-vc-half": Listing("baselines.sbr_vc:SBRVC", "with half the views", {"alpha": 0.5}),
    "ophog": Listing("baselines.ophog:OPHOG", "an overlapped pyramid of gradient histograms"),
    "scmr-ophog": Listing("baselines.scmr_ophog:SCMR", "ophog with manifold ranking"),
    "bof-jesc": Listing(JESC, "bags of shape contexts at junctions, with 800 words"),
    "bof-jesc-1000": Listing(JESC, "with 1,000 words", {"words": 1000}),
    "bof-jesc-fv": Listing(JESC, "with Fisher vectors", {"coding": "fisher", "words": 128}),
}


def method_named(
    name: str | Method, options: Mapping[str, object] = {}, budget: str = "quick"
) -> Method:
    """`name` is in the table, or is `file.py:Class`."""
    if budget not in BUDGETS:
        raise UsageError(f"Unknown budget {budget!r}. Use {' or '.join(BUDGETS)}.")
    preset: Mapping[str, object] = {}
    if isinstance(name, Method):
        method = name
    elif name in METHODS:
        module, _, kind = METHODS[name].where.partition(":")
        method = getattr(import_module(f".{module}", __package__), kind)()
        preset = METHODS[name].options
    elif is_own(name):
        method = from_file(name)
    else:
        raise UsageError(f'Unknown method {name!r}. "sceneseek methods" lists them.')
    spending = method.paper_budget if budget == "paper" else {}
    return configured(method, short_name(name), {**spending, **preset, **options})


def is_own(name: str) -> bool:
    return name.rpartition(":")[0].endswith(".py")


def short_name(name: str | Method) -> str:
    return type(name).__name__ if isinstance(name, Method) else name.rpartition(":")[2]


def listed_name(method: str | Method) -> str:
    """The table's name, also for an instance of one of its classes; else the class's."""
    if isinstance(method, Method):
        where = f"{type(method).__module__}:{short_name(method)}".removeprefix(f"{__package__}.")
        return next((n for n, row in METHODS.items() if row.where == where), short_name(method))
    return short_name(method)


def from_file(name: str) -> Method:
    file, _, kind = name.rpartition(":")
    path = Path(file).expanduser().resolve()
    spec = util.spec_from_file_location(f"own_method_{digest(path)}", path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise InputError(f"{path} does not exist.")
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    try:
        # Not through the loader, which would leave bytecode beside the researcher's file.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        method = getattr(module, kind)()
    except Exception as error:
        raise InputError(f"Cannot load {kind} from {path}: {cause(error)}.") from error
    if not isinstance(method, Method):
        raise UsageError(f"{kind} in {path} must be a subclass of sceneseek.Method.")
    return method
