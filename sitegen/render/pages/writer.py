"""The files of the pages: one for each model and machine, their directory, and the old addresses of renamed models."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from sitegen.dataset.cells import natural
from sitegen.dataset.parts import Part
from sitegen.dataset.sheets import Dataset
from sitegen.export.explanations import explained_backends
from sitegen.records import distinct
from sitegen.render.addresses import DIRECTORY, machine_pages, model_page, model_pages, page_name
from sitegen.render.hashed import HashedFiles
from sitegen.sources.project import Project
from sitegen.summary.bests import Best

if TYPE_CHECKING:
    from sitegen.render.pages.catalogue import Catalogue

Render = Callable[..., bytes]  # takes a template's name, and its values
_MOST_PICTURES = 100
_FROM_THE_TOP = re.compile(rb'( (?:href|src)=")(?!\.\./|[#/]|[a-z][a-z0-9+.-]*:)')


class PageWriter:
    """It makes each page when it is asked for. Only that imports pandas, so a preview starts without it."""

    def __init__(
        self, project: Project, dataset: Dataset, parts: Sequence[tuple[Part, Sequence[Best]]], render: Render
    ) -> None:
        self.project, self.dataset, self.parts, self.render = project, dataset, parts, render
        self.models = model_pages(dataset)
        self.machines = machine_pages(dataset)

    @cached_property
    def _catalogue(self) -> "Catalogue":
        from sitegen.render.pages.catalogue import Catalogue

        return Catalogue(self.dataset, self.parts)

    def makers(self, hashed: HashedFiles | None = None) -> dict[str, Callable[[], bytes]]:
        """Return what makes the page at each address. With `hashed`, pages store a picture for their links there."""
        moved = {old: partial(self._page, "moved.html", old, target=new) for old, new in self._moved().items()}
        pages = {address: partial(self._subject_page, address, hashed) for address in (*self.models, *self.machines)}
        return {**moved, **pages, DIRECTORY: self._directory}

    def files(self) -> Iterator[tuple[str, bytes]]:
        pictures: list[tuple[str, bytes]] = []
        has_pictures = self.project.config.url and len(self.models) + len(self.machines) <= _MOST_PICTURES
        hashed = HashedFiles(lambda name, content: pictures.append((name, content))) if has_pictures else None
        for address, make in self.makers(hashed).items():
            yield address, make()
        yield from pictures

    def _subject_page(self, address: str, hashed: HashedFiles | None) -> bytes:
        from sitegen.render.pages.machine_page import machine_values
        from sitegen.render.pages.model_page import model_values

        if address in self.models:
            explained = explained_backends(self.project.config)
            template, values = "model.html", model_values(self._catalogue, address, self.models[address], explained)
        else:
            template, values = "machine.html", machine_values(self.project, self._catalogue, self.machines[address])
            values["machine"] = self.machines[address]
        description = " ".join(values["sentences"])
        preview = hashed and values["bests"] and self._preview(values, hashed, is_of_model=address in self.models)
        return self._page(template, address, description=description, preview=preview or None, **values)

    def _preview(self, values: dict[str, Any], hashed: HashedFiles, *, is_of_model: bool) -> dict[str, str] | None:
        from sitegen.render.link_preview import page_picture

        sentence = values["sentences"][0 if is_of_model else -1]
        png = page_picture(self.project, self.dataset, values["bests"], values["heading"], sentence)
        url = (self.project.config.url or "").rstrip("/")
        return {"url": f"{url}/{hashed.add('assets/preview.png', png)}", "text": sentence} if png else None

    def _directory(self) -> bytes:
        models = sorted(
            ((page_name(model), page) for page, model in self.models.items()), key=lambda entry: natural(entry[0])
        )
        machines = [(self.dataset.names[name], page) for page, name in self.machines.items()]
        machines.sort(key=lambda entry: natural(entry[0].label))
        description = "The page of every model" + (" and machine." if machines else ".")
        values = {"models": models, "machines": machines, "description": description, "preview": None}
        return self._page("directory.html", DIRECTORY, **values)

    def _page(self, template: str, address: str, **values: object) -> bytes:
        """The frame of a page, and an owner's templates, give their links from the site's top folder."""
        return _FROM_THE_TOP.sub(rb"\1../", self.render(template, address=address, downloads=[], **values))

    def _moved(self) -> dict[str, str]:
        """A model that logs called by its model cell gets its file's name when one of them has that."""
        renamed = self.dataset.doubts.models
        models = {model.name: model for model in distinct(self.dataset.records.results, "model")} if renamed else {}
        moves = {
            model_page(models[new]._replace(name=old)): model_page(models[new])
            for old, new in renamed.items()
            if new in models
        }
        return {old: new for old, new in moves.items() if old not in self.models}
