"""Draws each kernel's waves and modelled cycles against stock LLVM, as SVG."""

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


def draw(stock: Run, ours: Run) -> str:
    ratios = {label: (ours[label].waves / old.waves, ours[label].cycles / old.cycles)
              for label, old in stock.items() if label in ours}
    order = sorted(ratios, key=lambda label: (-ratios[label][0], ratios[label][1], label))
    height = 2 * (PANEL + GAP) + 36
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
             'font-family="sans-serif" font-size="12" fill="#222">',
             '<rect width="100%" height="100%" fill="#fff"/>']
    if order:
        parts += panel("Waves against stock LLVM (higher is better)",
                       {label: ratios[label][0] for label in order}, GAP, True)
        parts += panel("Modelled cycles against stock LLVM (lower is better)",
                       {label: ratios[label][1] for label in order}, PANEL + 2 * GAP, False)
    parts.append(f'<text x="{LEFT}" y="{height - 12}">{len(order)} kernels, one bar each, in the '
                 'same order in both panels. Cycles come from a model, not from a GPU.</text>')
    return "\n".join([*parts, "</svg>", ""])
