"""How things show in a terminal and in a notebook."""

from abc import ABC, abstractmethod
from html import escape


class Shown(ABC):
    """Something with a text, whose first line is its gist."""

    @abstractmethod
    def text(self, all: bool = False) -> str:
        """As a terminal shows it. With `all`, nothing is abridged."""

    def html(self) -> str:
        """As HTML."""
        return self._repr_html_()

    def __str__(self) -> str:
        return self.text().rstrip()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {headline(self)}>"

    def _repr_html_(self) -> str:
        # These classes keep Jupyter from taking a name between two `$` for a formula.
        return f"<pre class='tex2jax_ignore mathjax_ignore'>{escape(str(self))}</pre>"


def headline(shown: object) -> str:
    return str(shown).partition("\n")[0]
