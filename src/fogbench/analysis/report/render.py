"""`_report.html`, `figures/*.svg` and `tables/*.tex`: a pure function of the summary."""

import base64
import hashlib
import re
from collections import Counter, defaultdict

from markupsafe import Markup

from fogbench.analysis.report import ranking
from fogbench.analysis.report.figures import figures, phone_figures
from fogbench.analysis.report.forest_plots import ALL_PAIRS
from fogbench.analysis.report.latex import tabular
from fogbench.analysis.report.tables import ReportTable, tables
from fogbench.analysis.report.templating import TEMPLATES, render
from fogbench.analysis.report.wording import kind, partial_note
from fogbench.analysis.summary_schema import Cause, Summary
from fogbench.records.run import REPORT, decider_folder, partial_name

VIEWER_LINK = re.compile(r' href="[^"]*"')  # it would lead nowhere from a figure in a paper


def report_files(summary: Summary) -> dict[str, bytes]:
    """Contents by path within the run's folder. A figure or table with no data has no file.

    What differs between two builds of the same work is inside `<time>` or `<data class="varies">`,
    or on a LaTeX line that ends in `% varies`.
    """
    drawn, tabled = figures(summary), tables(summary)
    texts = {
        REPORT: _page(summary, drawn, tabled),
        **{f"figures/{name}.svg": VIEWER_LINK.sub("", svg) for name, svg in drawn.items()},
        **{
            f"tables/{name}.tex": tabular(table, partial_note(summary))
            for name, table in tabled.items()
        },
    }
    return {path: text.encode() for path, text in texts.items()}


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _causes_by_pack(summary: Summary) -> dict[tuple[str, str], list[Cause]]:
    """By pack and model."""
    found = defaultdict(list)
    for row in summary.causes:
        for pack in row.by_pack:
            found[pack, row.model].append(row)
    return found


def _page(summary: Summary, drawn: dict[str, str], tabled: dict[str, ReportTable]) -> str:
    style, script = ((TEMPLATES / name).read_text("utf-8") for name in ("page.css", "page.js"))
    return render(
        "page.html",
        run=summary,
        figures={name: Markup(svg) for name, svg in drawn.items()},
        phone_figures={name: Markup(svg) for name, svg in phone_figures(summary).items()},
        tables=tabled,
        ranked=ranking.places(summary),
        kinds=Counter(map(kind, summary.players())),
        by_pack={(one.group, one.model): one for one in summary.by_pack},
        causes=_causes_by_pack(summary),
        script=Markup(script),
        script_hash=_hash(script),
        style=Markup(style),
        style_hash=_hash(style),
        notes=dict.fromkeys(
            d.score["note"] for d in summary.deciders if d.score and d.score["note"]
        ),
        decider_folder=decider_folder,
        partial_name=partial_name,
        ALL_PAIRS=ALL_PAIRS,
    )
