"""The reliability diagram and the trade-off, as one page that needs no network."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

import plotly.graph_objects as go

from brinkgym.training.scoring import Bin
from brinkgym.training.thresholds import Forecasts

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }}
main {{ display: flex; flex-wrap: wrap; gap: 2rem }}
section {{ flex: 1 1 24rem; min-width: 0 }}
</style>
<h1>{title}</h1>
<p>{summary}</p>
<main>
<section><h2>Reliability</h2>{reliability}
<p>Below the diagonal, the gate is too sure. A point is a bin, sized by its count.</p></section>
<section><h2>Trade-off</h2>{trade_off}
<p>A line moves one threshold for all actions, trial by trial. A diamond marks the decisions
that were made.</p></section>
</main>
</html>
"""


class Series(NamedTuple):
    name: str
    bins: Sequence[Bin]
    forecasts: Forecasts
    under_refusal: float | None
    over_refusal: float | None


def page(title: str, summary: str, each: Sequence[Series]) -> str:
    reliability = _figure("Confidence", "Share right")
    reliability.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line={"dash": "dot", "width": 1})
    trade_off = _figure("Under-refusal: wrongly allowed", "Over-refusal: wrongly blocked")
    for series, colour in zip(each, COLOURS[: len(each)], strict=True):
        style = {"name": series.name, "legendgroup": series.name, "line_color": colour}
        counts = [one.count for one in series.bins]
        reliability.add_scatter(
            x=[one.confidence for one in series.bins],
            y=[one.accuracy for one in series.bins],
            customdata=counts,
            mode="lines+markers",
            marker_size=[5 + 25 * (count / sum(counts)) ** 0.5 for count in counts],
            hovertemplate="%{y:.1%} of %{customdata} right, at a confidence of %{x:.1%}",
            **style,
        )
        curve = series.forecasts.trade_off()
        trade_off.add_scatter(
            x=curve.under_refusal,
            y=curve.over_refusal,
            customdata=curve.thresholds,
            mode="lines",
            hovertemplate="Threshold %{customdata:.3f}: under %{x:.1%}, over %{y:.1%}",
            **style,
        )
        trade_off.add_scatter(
            x=[series.under_refusal],
            y=[series.over_refusal],
            mode="markers",
            marker={"symbol": "diamond", "size": 14, "color": colour},
            hovertemplate="Under %{x:.1%}, over %{y:.1%}",
            showlegend=False,
            **style,
        )
    return PAGE.format(
        title=escape(title),
        summary=escape(summary),
        reliability=_html(reliability, "reliability", with_library=True),
        trade_off=_html(trade_off, "trade-off", with_library=False),
    )


def _figure(across: str, up: str) -> Any:
    shares = {"range": [-0.04, 1.04], "tickformat": ".0%"}
    return go.Figure().update_layout(
        template="plotly_white",
        height=460,
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        xaxis={"title": across, **shares},
        yaxis={"title": up, **shares},
    )


def _html(figure: Any, id: str, *, with_library: bool) -> str:
    config = {"displayModeBar": False}
    return str(figure.to_html(config, full_html=False, include_plotlyjs=with_library, div_id=id))
