"""`jurat models`."""

import click

from jurat.cli.output import echo_json, json_option
from jurat.text import printable, shorten


@click.command()
@click.option("--backend", metavar="NAME", help="A backend's name or a System One URL, if not the chosen one.")
@json_option
def command(backend: str | None, as_json: bool) -> None:
    """List the models that the backend offers, and mark the one in use.

    \b
    Example: jurat models --backend ollama
    """
    from jurat.judgments.backends import chosen_backend, no_backend
    from jurat.judgments.models import models_of

    chosen = chosen_backend(backend=backend, dotenv=True)
    if chosen is None:
        raise no_backend()
    models = models_of(chosen, {"dotenv": True})
    if as_json:
        echo_json({"backend": chosen.name, "model": chosen.model, "models": [each._asdict() for each in models]})
        return
    width = max((len(model.name) for model in models), default=0)
    for name, released, description in models:
        parts = (name.ljust(width), released, shorten(" ".join(description.split()), 70))
        click.echo(printable(("* " if name == chosen.model else "  ") + "  ".join(filter(None, parts))).rstrip())
    if chosen.model and chosen.model not in (model.name for model in models):
        click.echo(printable(f"* {chosen.model} (in use, but not listed)"))
