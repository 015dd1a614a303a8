"""`sporefield doctor`."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from sporefield.cli import serve
from sporefield.cli.operator import chosen_store, store_options
from sporefield.cli.options import setting, unknown_variables
from sporefield.cli.terminal import say
from sporefield.config import Config
from sporefield.doctor.finding import Finding, failed, warning
from sporefield.doctor.own_site import check_own_site
from sporefield.doctor.site import check_site
from sporefield.doctor.store import check_store
from sporefield.store.client.topology import read_url
from sporefield.store.embedded.folder import default_data_folder, shared_private_redis
from sporefield.store.errors import StartupError
from sporefield.web.origins import Origins, read_origin
from sporefield.web.settings.flags import secrets
from sporefield.web.settings.serving import own_site_settings


class _Report:
    def __init__(self) -> None:
        self.verdicts: Counter[str] = Counter()

    def add(self, heading: str, findings: Iterable[Finding]) -> None:
        say(heading)
        for finding in findings:
            self.verdicts[finding.verdict] += 1
            say(f"  {finding.verdict:<8} {finding.check}: {finding.fact}")
            if finding.advice:
                say(f"  {'':<8} {finding.advice}")


@click.command("doctor")
@click.argument("url", required=False)
@store_options
@setting("--wait-replicas", "The nodes' value, to check against the replicas.", type=click.IntRange(0))
@setting("--origin", "Another site whose pages must be able to connect. Repeatable.", multiple=True)
@own_site_settings
def command(url: str | None, wait_replicas: int, origin: tuple[str, ...], **settings: Any) -> None:
    """Check the settings, a Redis and, given its public URL, a site through its proxy.

    Exits with status 1 if a check fails. Warnings do not count.
    """
    site = read_origin(url.strip() if "://" in url else f"http://{url.strip()}") if url else None
    if url and (site is None or site.scheme not in ("http", "https")):
        raise click.UsageError(
            "URL is the site's address, such as https://example.org. For Redis, use --redis."
        )
    try:
        named = Origins(origin).named
    except StartupError as error:
        raise click.UsageError(str(error)) from None
    # A bare host stands for both schemes, of which the nodes need allow only the secure one.
    others = [one for one in named if one.scheme != "http" or one._replace(scheme="https") not in named]

    report = _Report()
    findings = [
        warning("variable", fact, "Rename it or unset it.") for fact in unknown_variables(serve.command)
    ]
    del settings["data"]
    if findings := [*findings, *check_own_site(Config(**settings | secrets()))]:
        report.add("Settings", findings)
    redis, data = chosen_store(click.get_current_context())
    if site and not redis and not data:
        report.add("Redis", [Finding("skipped", "connection", "Neither --redis nor --data names one.")])
    else:
        _check_redis(report, redis, data, wait_replicas)
    if site:
        report.add(f"The site at {site}", check_site(site, others))
    failures, warnings = report.verdicts["FAILED"], report.verdicts["warning"]
    say(f"Failures: {failures}. Warnings: {warnings}.")
    raise SystemExit(1 if failures else 0)


def _check_redis(report: _Report, redis: str | None, data: Path | None, wait_replicas: int) -> None:
    async def check(url: str) -> None:
        async for name, findings in check_store(read_url(url), wait_replicas):
            report.add(name, findings)

    try:
        with ExitStack() as stack:
            url = redis or stack.enter_context(shared_private_redis(data or default_data_folder()))
            asyncio.run(check(url))
    except StartupError as error:
        report.add("Redis", [failed("connection", str(error), "Run this with the nodes' own settings.")])
