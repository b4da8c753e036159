"""What the result of every job has. The library writes all of its words."""

import pprint
import warnings
from typing import Any, Literal

from . import _source
from ._display import Shown
from ._errors import InputError
from ._json import fields_of
from ._model import Model, vouched, with_files
from ._request import Attachment, Job, Limits, Response, respond


class Report(Shown):
    """The result of a job. Two are equal if they say the very same.

    Each attribute that a subclass declares is read from the field of that name in the JSON.

    It keeps only its brief text, so that it is quick to make and to send. It does its job again for
    any other output, and for that keeps what the model was made from.
    """

    status: Literal["definitive", "provisional"] | None
    version: str
    stop: str | None
    """The limit that ended the job early."""

    _GIST: tuple[str, ...] = ()
    """The attributes that make its row in a sweep."""
    _job: Job | None = None
    """A pickle of release 0.1 has none, and no text."""
    _old: _source.Source | None = None
    """What the old version of a diff was made from."""

    def __init__(
        self,
        model: Model | None,
        job: Job,
        limits: Limits | None,
        *outputs: str,
        reviewed: bool = False,
        old: Model | None = None,
    ) -> None:
        if old is not None:
            self._old = old._source
        model = None if model is None else vouched(model, reviewed)
        self._origin = None if model is None else (model._source, model._is_vouched)
        self._job, self._limits = job, limits
        response = self._respond(model, "text", "evidence", *outputs)
        vars(self).update(fields_of(type(self), response.report))
        self.json: dict[str, Any] = response.report
        """All of it, as the command prints it with `--json`."""
        self.conclusion = response.conclusion
        """What the command's exit code says. Only `clear` is an all-clear."""
        self.evidence: Any = response.outputs.get("evidence")
        """The text of a file that `verify` checks, where the job gives one."""
        self._text, self._files = response.outputs["text"], response.files

    def _respond(self, model: Model | None, *outputs: str, detail: str = "brief") -> Response:
        assert self._job is not None
        native, review = (model._native, model._review) if model else (None, "none")
        old = None if self._old is None else _source.remake(self._old)
        return respond(native, self._job, outputs, self._limits, old, detail=detail, review=review)

    def _output(self, output: str, detail: str = "brief") -> str:
        if self._job is None:
            raise InputError("this result was pickled without its job", help="do the job again")
        model = self._origin and Model(_source.remake(self._origin[0]), *self._origin)
        response = self._respond(model, output, detail=detail)
        # For its charts, a simulation keeps more than it did.
        if any(response.report.get(key) != value for key, value in self.json.items()):
            message = "the job was done again for this output, and its report is not the same"
            warnings.warn(message, RuntimeWarning, stacklevel=3)
        if output not in response.outputs:
            raise InputError(f"the job was stopped, so it has no {output}", help="raise its limits")
        return response.outputs[output]

    def _of_evidence(self, output: str, detail: str) -> str:
        """The page of `verify`, which stands in for that of a job that was not kept."""
        job = {"verify": Attachment("evidence", self.evidence)}
        return respond(None, job, [output], detail=detail).outputs[output]

    def text(self, all: bool = False) -> str:
        """What the command prints, or with `all`, every loop, step and digit."""
        if self._job is not None:
            return self._output("text", "all") if all else self._text
        if hasattr(self, "evidence"):
            return self._of_evidence("text", "all" if all else "brief")
        return pprint.pformat(self.json, sort_dicts=False)

    def html(self) -> str:
        """One HTML file with figures and charts, which fetches nothing."""
        return super().html() if self._job is None else self._output("html")

    def _summary(self) -> dict[str, object]:
        """Its row in a sweep."""
        return {name: getattr(self, name) for name in (*self._GIST, "conclusion", "stop")}

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.json == self.json


class Revision(Report):
    """A result that may come with files for its model."""

    _NO_FILES = "an audit needs `mend=True`"

    @property
    def files(self) -> dict[str, bytes]:
        """By name, the files that take the place of the model's, or join them."""
        return getattr(self, "_files", {})

    def to_model(self) -> Model:
        """The model with `files`. Your word for the old one does not carry over."""
        if not self.files or self._origin is None:
            raise InputError("this result has no files", help=self._NO_FILES)
        return with_files(self._origin[0], self.files)
