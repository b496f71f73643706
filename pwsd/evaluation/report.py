"""One self-contained HTML page about an evaluation. It needs the `report` extra."""

from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from pwsd.evaluation import charts, findings
from pwsd.evaluation.evaluation import Evaluation, curve_up_to
from pwsd.evaluation.outcomes import Outcomes

_LABELS_CROSSED, _HEADS_LISTED, _MISTAKES_LISTED = 16, 15, 40


def report_page(evaluation: Evaluation, gold_names: Sequence[str]) -> str:
    summary, outcomes, names = evaluation.summary(), Outcomes.joined(evaluation.runs), findings.names_of(evaluation)
    coverage = findings.accuracy_by_coverage(outcomes)
    figures = {"Accuracy against coverage": charts.coverage_chart(*coverage, summary["baseline"], evaluation.scorer)}
    figures["Calibration"] = charts.calibration_chart(*outcomes.calibration(), summary["calibration_error"])
    if curve := curve_up_to(evaluation):
        figures["Learning curve"] = charts.learning_chart(curve, evaluation.scorer)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(files(__package__).joinpath("data/report.html").read_text("utf-8")).render(
        summary=summary,
        gold_names=gold_names,
        model_name=evaluation.model.name,
        charts={title: b64encode(charts.as_svg(figure)).decode() for title, figure in figures.items()},
        confusion=findings.confusion(outcomes, names, _LABELS_CROSSED),
        heads=findings.worst_heads(outcomes, names, _HEADS_LISTED),
        mistakes=findings.mistakes(evaluation, names, _MISTAKES_LISTED),
        mistake_count=int((~evaluation.runs[-1].right).sum()),
    )
