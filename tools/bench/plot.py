"""Draws each kernel's simulated time and waves against its baseline, as SVG."""

import math
from html import escape

from measure import Run

WIDTH, LEFT, RIGHT, PANEL, GAP = 860, 56, 16, 170, 52
BETTER, WORSE = "#1a7f64", "#c9432f"
TICKS = [0.125, 0.25, 0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 2, 3, 4, 8]


def panel(title: str, ratios: dict[str, float], top: int, up_is_better: bool) -> list[str]:
    """One bar a kernel, from 1 to its ratio, on a logarithmic axis."""
    low, high = min(0.9, *ratios.values()), max(1.1, *ratios.values())

    def y(ratio: float) -> float:
        return top + PANEL * math.log(high / ratio) / math.log(high / low)

    parts = [f'<text x="{LEFT}" y="{top - 14}" font-weight="bold" font-size="14">{title}</text>']
    for tick in TICKS:
        if low <= tick <= high and (tick == 1 or abs(y(tick) - y(1)) > 14):
            parts += [f'<path d="M{LEFT} {y(tick):.1f}H{WIDTH - RIGHT}" '
                      f'stroke="{"#555" if tick == 1 else "#e4e4e4"}"/>',
                      f'<text x="{LEFT - 8}" y="{y(tick) + 4:.1f}" text-anchor="end">'
                      f'&#215;{tick}</text>']
    step = (WIDTH - LEFT - RIGHT) / len(ratios)
    for index, (label, ratio) in enumerate(ratios.items()):
        parts.append(f'<rect x="{LEFT + (index + 0.1) * step:.1f}" y="{y(max(ratio, 1)):.1f}" '
                     f'width="{0.8 * step:.1f}" height="{abs(y(ratio) - y(1)):.1f}" '
                     f'fill="{BETTER if (ratio > 1) == up_is_better else WORSE}">'
                     f'<title>{escape(label)}: &#215;{ratio:.2f}</title></rect>')
    return parts


def draw(suites: dict[str, Run]) -> str:
    scores = {label: run[label] for run in suites.values()
              for label in sorted(run, key=lambda label: (run[label].time, label))}
    height = 2 * (PANEL + GAP) + 52
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
             'font-family="sans-serif" font-size="12" fill="#222">',
             '<rect width="100%" height="100%" fill="#fff"/>']
    parts += panel("Simulated time against the baseline (lower is better)",
                   {label: score.time for label, score in scores.items()}, GAP, False)
    parts += panel("Waves against the baseline",
                   {label: score.waves[1] / score.waves[0] for label, score in scores.items()},
                   PANEL + 2 * GAP, True)
    left, bottom = float(LEFT), 2 * (PANEL + GAP) + 8
    for suite, run in suites.items():
        width = (WIDTH - LEFT - RIGHT) * len(run) / len(scores)
        parts += [f'<path d="M{left + 1:.1f} {bottom - 4}v4h{width - 2:.1f}v-4" fill="none" '
                  'stroke="#555"/>',
                  f'<text x="{left + width / 2:.1f}" y="{bottom + 14}" text-anchor="middle">'
                  f'{escape(suite)}</text>']
        left += width
    parts.append(f'<text x="{LEFT}" y="{height - 8}">{len(scores)} kernels, one bar each, in the '
                 'same order in both panels. Times are simulated, not measured on a GPU.</text>')
    return "\n".join([*parts, "</svg>", ""])
