"""The performance page's bar chart."""

from tests.bench.servers import OURS, OURS_PRIVATE

TITLES = {
    "turn": "CPU for a turn, Redis included (µs)",
    "update": "CPU for an update delivered to a watcher (µs)",
    "connection": "Memory for a seated connection (KiB)",
    "latency": "Last move to its update, 99th percentile (ms)",
}
WIDTH, LABELS, BARS, ROW = 660, 215, 370, 24


def draw(medians):
    """`medians[measure][server]`, as an SVG that is readable on light and dark pages alike."""
    shapes, y = [], 6
    for measure, title in TITLES.items():
        values = {server: v for server, v in medians.get(measure, {}).items() if server != OURS_PRIVATE}
        if not values:
            continue
        y += ROW
        shapes.append(f'<text x="16" y="{y}" font-weight="600">{title}</text>')
        for server, value in values.items():
            y += ROW
            length, colour = BARS * value / max(values.values()), "#1f8a5b" if server == OURS else "#aab2ad"
            shapes += [
                f'<text x="{LABELS - 10}" y="{y}" text-anchor="end">{server}</text>',
                f'<rect x="{LABELS}" y="{y - 13}" width="{length:.0f}" height="17" rx="3" fill="{colour}"/>',
                f'<text x="{LABELS + length + 8:.0f}" y="{y}">{value:,.{1 if value < 100 else 0}f}</text>',
            ]
        y += ROW // 2
    size = f'width="{WIDTH}" height="{y + 8}"'
    font = 'font-family="sans-serif" font-size="13" fill="#1d2622"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>',
            "<title>Spore Field against Colyseus and boardgame.io; shorter is better</title>",
            f'<rect {size} rx="8" fill="#fbfaf6"/>',
            *shapes,
            "</svg>\n",
        ]
    )
