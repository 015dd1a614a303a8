"""`sporefield serve`."""

import logging
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from prometheus_client import REGISTRY, CollectorRegistry

from sporefield.cli.announce import announce
from sporefield.cli.options import unknown_variables
from sporefield.config import Config
from sporefield.site.games.offer import choose_games
from sporefield.site.players.sign_in_settings import check_sign_in_settings
from sporefield.store.embedded.folder import default_data_folder, private_redis
from sporefield.store.errors import StartupError
from sporefield.web.logs import configure_logs
from sporefield.web.ports import open_ports, serve_metrics
from sporefield.web.process import run_node
from sporefield.web.settings.flags import secrets
from sporefield.web.settings.serving import idle_settings, serve_settings
from sporefield.web.supervisor.supervisor import Supervisor

log = logging.getLogger(__name__)


@click.command("serve")
@serve_settings
def command(
    redis: str | None, data: Path | None, max_memory: int | None, workers: int, **settings: Any
) -> None:
    """Serve the page and the rooms."""
    configure_logs(settings["log_format"], settings["log_level"])
    context = click.get_current_context()
    # As a variable, an unused --data is no mistake: the image and the systemd unit always set it.
    typed_data = context.get_parameter_source("data") is ParameterSource.COMMANDLINE
    for warning in (*unknown_variables(command), *idle_settings(context.params | {"data": typed_data})):
        log.warning(warning)
    try:
        config = Config(redis=redis or "", **settings, **secrets())
        check_sign_in_settings(config)
        config = replace(config, games=choose_games(config.games).offered)
        with ExitStack() as stack:
            ports = stack.enter_context(open_ports(config))
            if not redis:
                url = stack.enter_context(private_redis(data or default_data_folder(), max_memory))
                config = replace(config, redis=url)
            host, port = ports.site.getsockname()[:2]
            ready = partial(announce, host, port, config.log_format)
            if workers == 1:
                serve_metrics(config, REGISTRY)
                run_node(config, ports, ready)
            else:
                supervisor, registry = Supervisor(config, workers), CollectorRegistry()
                registry.register(supervisor)
                serve_metrics(config, registry)
                supervisor.run(ports, ready)
    except StartupError as error:
        raise click.ClickException(str(error)) from None
