"""What the page's HTML says of the site: its name, its icon, its link preview and its games."""

import zlib
from html import escape
from urllib.parse import quote

import msgspec

from sporefield.config import Config
from sporefield.room.catalog import find_game, game_ids
from sporefield.site.players.sign_in_settings import has_accounts
from sporefield.web.game_pages import GamePages
from sporefield.web.home import home_of

_ICON_COLOURS = ("#2f7d4f", "#1f6f8b", "#4a5fc1", "#7a4fb0", "#b0426e", "#b4531f")


def site_head(config: Config, pages: GamePages) -> str:
    homes = [home_of(find_game(game), pages) for game in game_ids()]
    featured = homes[0]
    title = config.title or featured.title
    description = featured.pitch or f"Play {featured.title} in the browser."
    site = {
        "title": title,
        "games": [home.game for home in homes],
        "guests": config.guests,
        "accounts": has_accounts(config),
        **({"sign_in_url": config.sign_in_url} if config.sign_in_url else {}),
        **({"home_url": config.home_url} if config.home_url else {}),
    }
    metas = [
        ("name", "description", description),
        ("property", "og:type", "website"),
        ("property", "og:site_name", title),
        ("property", "og:title", title),
        ("property", "og:description", description),
        ("name", "twitter:card", "summary"),
        ("name", "site", msgspec.json.encode(site).decode()),
        ("name", "homes", msgspec.json.encode(homes).decode()),
    ]
    return "\n".join(
        [
            f"<title>{escape(title, quote=False)}</title>",
            *(f'<meta {kind}="{name}" content="{escape(content)}">' for kind, name, content in metas),
            f'<link rel="icon" href="{featured.icon or _initial(title)}">',
        ]
    )


def _initial(title: str) -> str:
    """An icon for a site that has none, as an address that holds it."""
    letter = next(filter(str.isalnum, title), "").upper()
    colour = _ICON_COLOURS[zlib.crc32(title.encode()) % len(_ICON_COLOURS)]
    return "data:image/svg+xml," + quote(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
        f'<rect x="1" y="1" width="30" height="30" rx="8" fill="{colour}"/>'
        '<text x="16" y="23" text-anchor="middle" font-family="system-ui,sans-serif" font-size="20" '
        f'font-weight="700" fill="#fff">{letter}</text></svg>'
    )
