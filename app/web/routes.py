"""The addresses of the page and of its API."""

import json
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from fastapi import Body, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from PIL import Image
from pydantic import BaseModel, Field

from ...runtime.errors import LibraryError, SceneSeekError, UsageError
from ...scenes.pictures import read_picture
from ..correct import correct
from ..inspect import drawn_graph
from ..relate import relate
from ..reports import plain
from ..tree import tree
from . import answers
from .shelf import Edition, NotFound, Shelf, Shot, jpeg

STATIC = Path(__file__).parent / "static"
STATUSES = {NotFound: 404, LibraryError: 409, UsageError: 400}


class Viewpoint(BaseModel):
    view: int = Field(0, ge=0)
    turn: float = Field(0, ge=-360, le=360)
    tilt: float = Field(0, ge=-180, le=180)
    zoom: float = Field(1, ge=0.25, le=16)
    size: int = Field(320, ge=32, le=1024)
    objects: list[int] = Field([], max_length=400)


def as_json(value: object, status: int = 200) -> Response:
    """As the command line writes it."""
    text = json.dumps(value, default=plain, allow_nan=False)
    return Response(text, status, {"Cache-Control": "no-store"}, "application/json")


def as_picture(data: bytes) -> Response:
    return Response(data, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=60"})


def web_app(shelf: Shelf) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from other hosts.
    app = FastAPI(title="sceneseek", docs_url=None, redoc_url=None, openapi_url="/api/openapi.json")

    async def answer(work: Callable[[Edition], Any]) -> Response:
        return await shelf.searching(lambda edition: as_json(work(edition)))

    @app.exception_handler(SceneSeekError)
    async def failed(_: Request, error: SceneSeekError) -> Response:
        return as_json({"error": str(error)}, STATUSES.get(type(error), 422))

    @app.exception_handler(RequestValidationError)
    async def misspelt(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return as_json({"error": f"{first['loc'][-1]}: {first['msg']}."}, 400)

    @app.get("/api/search")
    async def search(asked: Annotated[answers.Asked, Query()]) -> Response:
        """Rank the scenes for a text, a scene of the library or an uploaded picture."""
        picture = shelf.upload(asked.picture) if asked.picture else None
        return await answer(lambda edition: answers.searched(edition, asked, picture))

    @app.post("/api/search")
    async def search_by_picture(
        request: Request, asked: Annotated[answers.Asked, Query()]
    ) -> Response:
        """The same for the picture that is the request's body."""
        data = await request.body()
        return await answer(lambda edition: answers.searched(edition, asked, picture_in(data)))

    @app.post("/api/pictures")
    async def upload(request: Request) -> Response:
        """Keep the picture in the body for a while, so that an address can name it."""
        data = await request.body()
        return await answer(lambda _: {"id": shelf.keep(picture_in(data))})

    @app.get("/api/pictures/{name}")
    async def uploaded(name: str) -> Response:
        return as_picture(jpeg(Image.fromarray(shelf.upload(name))))

    @app.get("/api/library")
    async def library() -> Response:
        """Its size, its classes and objects, and every known place."""
        return await answer(lambda edition: answers.overview(edition.gallery))

    @app.get("/api/scenes")
    async def scenes(page: Annotated[answers.Page, Query()]) -> Response:
        return await answer(lambda edition: answers.listing(edition.gallery, page))

    @app.get("/api/scenes/{scene}")
    async def one_scene(scene: str) -> Response:
        """The fields of `inspect`, with each view's ballot."""
        return await answer(lambda now: answers.described(*now.locate(scene)))

    @app.put("/api/scenes/{scene}/class")
    async def set_class(scene: str, name: Annotated[str | None, Body(embed=True)]) -> Response:
        """Correct its class; null takes the correction back."""

        def work(now: Edition) -> object:
            return correct(now.gallery.paths[now.number(scene)], class_=name, library=shelf.folder)

        return await answer(work)

    @app.get("/api/scenes/{scene}/view")
    async def view(scene: str, where: Annotated[Viewpoint, Query()]) -> Response:
        """A JPEG from one of its cameras, turned by degrees, with some objects outlined."""
        shot = Shot(
            where.view, where.turn, where.tilt, where.zoom, where.size, tuple(where.objects)
        )
        return as_picture(await shelf.drawing(lambda _: shelf.picture(scene, shot)))

    @app.get("/api/scenes/{scene}/graph")
    async def graph(scene: str) -> Response:
        def work(now: Edition) -> bytes:
            return jpeg(drawn_graph(now.record(scene).graph, ""))

        return as_picture(await shelf.drawing(work))

    @app.get("/api/tree")
    async def semantic_tree() -> Response:
        return await answer(lambda edition: tree(library=edition.gallery))

    @app.get("/api/relate")
    async def relations(
        object: str | None = None,
        class_: Annotated[str | None, Query(alias="class")] = None,
        top: int = 10,
    ) -> Response:
        return await answer(
            lambda now: relate(object=object, class_=class_, library=now.gallery, top=top)
        )

    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def picture_in(data: bytes) -> np.ndarray:
    return read_picture(BytesIO(data))
