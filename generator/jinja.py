"""The Jinja set-up that wording and page layouts share. Braces belong to LaTeX."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from pgmquiz.generator import phrases


def environment(autoescape: bool = False) -> Environment:
    jinja = Environment(
        loader=PackageLoader("pgmquiz.templates", ""),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        autoescape=autoescape,
    )
    helpers = (phrases.spelled, phrases.counted, phrases.listed, phrases.indefinite)
    jinja.filters.update({helper.__name__: helper for helper in helpers})
    return jinja


@cache
def template(name: str) -> Template:
    """A page's layout. In one for HTML, every value is escaped."""
    return environment(autoescape=name.endswith(".html")).get_template(f"{name}.j2")
