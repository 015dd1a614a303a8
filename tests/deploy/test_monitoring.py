"""The alert rules and the dashboard's queries, run by promtool on the series that a real node exports."""

import json
import re
import subprocess

import pytest

from tests.support.checkout import ROOT
from tests.support.node import http_get
from tests.support.tools import tool
from tests.support.waiting import wait_until
from tests.support.wire import Wire

RULES = ROOT / "deploy/alerts.yaml"
DASHBOARD = json.loads((ROOT / "deploy/dashboard.json").read_text())
ALERTS = re.findall(r"alert: (\w+)", RULES.read_text())
# For each alert: the series that go wrong, and their values, one a minute.
TROUBLES = {
    "SporefieldDown": ("sporefield_ready", "1x5 _x25"),
    "SporefieldNodeDown": ("up", "1x5 0x25"),
    "SporefieldStoreFailing": ("sporefield_store_errors_total", "0+3x30"),
    "SporefieldShardsLost": ("sporefield_lost_shards", "0x5 5x25"),
    "SporefieldClockWrong": ("sporefield_clock_error_seconds", "0x5 30x25"),
    "SporefieldStoreFull": ("sporefield_store_full", "0x5 1x25"),
    "SporefieldCommitsSlow": (r'sporefield_commit_seconds_bucket\{le="(1.0|2.5|\+Inf)"', "0+660x30"),
    "SporefieldLoopLagging": (r'sporefield_loop_lag_seconds_bucket\{le="(1.0|2.5|\+Inf)"', "0+660x30"),
    "SporefieldConflicts": ("sporefield_commit_conflicts_total", "0+3000x30"),
    "SporefieldAiFallingBack": ('sporefield_ai_fallbacks_total.*"overloaded"', "0+10x30"),
    "SporefieldRateLimiting": ('sporefield_refusals_total.*"rate_limited"', "0+600x30"),
    "SporefieldGameErrors": ("sporefield_game_errors_total", "0x20 1x10"),
    "SporefieldWorkersDying": ("sporefield_worker_restarts_total", "0+1x30"),
    "SporefieldWebhookBehind": ("sporefield_webhook_oldest_seconds", "0+60x30"),
    "SporefieldWebhookDropping": ("sporefield_webhook_dropped_total", "0x20 1x10"),
}


def promtool(*arguments, text=None):
    result = subprocess.run([tool("promtool"), *arguments], input=text, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def node(module_stage):
    node = module_stage.start_node("--workers", 2)
    wait_until(lambda: node.metric("sporefield_workers") == 2)
    return node


def healthy_series(node):
    """Every series that the node exports, as over half an hour of ten quick commits a second."""
    series = {'up{job="sporefield"}': "1x30"}
    for sample in node.metrics():
        labels = "".join(f'{name}="{value}",' for name, value in sample.labels.items())
        busy = sample.name.endswith(("_bucket", "commits_total"))
        series[f'{sample.name}{{{labels}job="sporefield"}}'] = "0+600x30" if busy else f"{sample.value:f}x30"
    return series


def scenario(name, series, firing):
    expression = 'count by (alertname) (ALERTS{alertstate="firing"})'
    samples = [{"labels": f'{{alertname="{alert}"}}', "value": 1} for alert in firing]
    return {
        "name": name,
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "promql_expr_test": [{"expr": expression, "eval_time": "29m", "exp_samples": samples}],
    }


def test_promtool_accepts_the_rules_and_the_metrics(node):
    promtool("check", "rules", RULES)
    promtool("check", "metrics", text=http_get(node.metrics_port, "/metrics").text)


def test_each_alert_fires_for_its_own_trouble_and_none_for_a_healthy_node(node, tmp_path):
    assert sorted(TROUBLES) == sorted(ALERTS)
    healthy = healthy_series(node)
    scenarios = [scenario("healthy", healthy, [])]
    for alert, (pattern, values) in TROUBLES.items():
        troubled = {name: values if re.match(pattern, name) else healthy[name] for name in healthy}
        scenarios.append(scenario(alert, troubled, [alert]))
    (tmp_path / "test.yaml").write_text(json.dumps({"rule_files": [str(RULES)], "tests": scenarios}))
    promtool("test", "rules", tmp_path / "test.yaml")


def dashboard_queries():
    """As Grafana sends them, with every node chosen."""
    targets = (target for panel in DASHBOARD["panels"] for target in panel.get("targets", ()))
    for target in targets:
        query = target["expr"].replace("$instance", ".*").replace("$__rate_interval", "5m")
        yield query, re.findall(r"{{(\w+)}}", target.get("legendFormat", ""))


async def test_each_query_of_the_dashboard_finds_a_real_nodes_series_and_its_legends_labels(node, tmp_path):
    ada = await Wire.open(node)
    room = await ada.create()
    await ada.act(room, "add_ai", level="easy")
    await ada.act(room, "start")
    await ada.until(lambda: ada.events(room, "moved"))
    await ada.act(room, "resign")
    wait_until(lambda: node.metric("sporefield_matches_total") and node.metric("sporefield_ai_seconds_count"))

    queries = list(dashboard_queries())
    series = {name.replace("{", '{instance="a",'): values for name, values in healthy_series(node).items()}
    named = {name for query, _ in queries for name in re.findall(r"(\w+){", query)}
    assert named - {name.partition("{")[0] for name in series} == set()

    rules = [{"record": f"panel:{index}", "expr": query} for index, (query, _) in enumerate(queries)]
    (tmp_path / "rules.yaml").write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "rules.yaml")

    def has_answer(query, labels):
        """It fails on an empty answer, and on a series that lacks one of the labels."""
        for label in labels:
            query = f'label_replace({query}, "lacks", "{label}", "{label}", "")'
        return {"expr": f"group by (lacks) ({query})", "eval_time": "29m", "exp_samples": [{"value": 1}]}

    test = scenario("dashboard", series, []) | {"promql_expr_test": [has_answer(*query) for query in queries]}
    (tmp_path / "test.yaml").write_text(json.dumps({"tests": [test]}))
    promtool("test", "rules", tmp_path / "test.yaml")
