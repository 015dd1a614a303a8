"""Tells whoever started the server where to play."""

import logging
from ipaddress import ip_address

import click
import ifaddr

from sporefield.web.ports import EVERYWHERE, url_of

log = logging.getLogger(__name__)

_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr")


def announce(host: str, port: int, log_format: str) -> None:
    address = url_of(host, port)
    if log_format == "json":
        log.info("listening", extra={"address": address})
        return
    click.echo(f"Play at {address}")
    if host in EVERYWHERE:
        for own in _network_addresses():
            click.echo(f"From a phone on the same network: {url_of(own, port)} (open it here too, to invite)")
    elif ip_address(host).is_loopback:
        click.echo(
            "Only this computer can connect. To let in a phone on the same network, add --host 0.0.0.0"
        )


def _network_addresses() -> list[str]:
    adapters = [
        adapter for adapter in ifaddr.get_adapters() if not adapter.name.startswith(_VIRTUAL_ADAPTERS)
    ]
    addresses = [ip_address(str(ip.ip)) for adapter in adapters for ip in adapter.ips if ip.is_IPv4]
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
