"""The semantic YAML of dbt 1.12, in which a model declares its semantic model. Values are dbt 1.12.0's."""

import pytest

PROPERTIES = """
    models:
      - name: days
        time_spine: {standard_granularity_column: day}
        columns: [{name: day, granularity: day}]
      - name: orders
        semantic_model: {name: sales}
        agg_time_dimension: ordered_on
        columns:
          - {name: id, entity: {type: primary, name: sale}}
          - {name: day, granularity: day, dimension: {type: time, name: ordered_on}}
          - {name: status, description: Its state, dimension: {type: categorical}}
        derived_semantics:
          dimensions:
            - {name: big, type: categorical, expr: id > 1, description: "{{ doc('big') }}"}
        metrics:
          - {name: sold, type: simple, agg: count, expr: 1, hidden: true,
             filter: "{{ Dimension('sale__big') }}"}
    metrics:
      - {name: running, type: cumulative, input_metric: sold, grain_to_date: month}
      - {name: again, type: conversion, entity: sale, base_metric: sold, conversion_metric: sold}
      - {name: share, label: Share, type: ratio, type_params: {numerator: sold, denominator: running}}
    saved_queries:
      - {name: daily, query_params: {metrics: [sold, share]}}
"""


@pytest.fixture
def shop(project):
    return project.write(
        {
            "models/days.sql": "select date '2024-01-01' as day",
            "models/orders.sql": "select 1 as id, date '2024-01-01' as day, 'paid' as status",
            "models/docs.md": "{% docs big %}Large.{% enddocs %}",
            "models/schema.yml": PROPERTIES,
        }
    )


def test_columns_become_entities_and_dimensions(shop):
    shop.run("build")
    (model,) = shop.artifact("semantic_manifest.json")["semantic_models"]
    assert (model["name"], model["node_relation"]["alias"]) == ("sales", "orders")
    assert [(entity["name"], entity["type"], entity["expr"]) for entity in model["entities"]] == [
        ("sale", "primary", "id")
    ]
    assert [
        (one["name"], one["expr"], one["description"], one["type_params"]) for one in model["dimensions"]
    ] == [
        ("ordered_on", "day", "", {"time_granularity": "day", "validity_params": None}),
        ("status", None, "Its state", None),
        ("big", "id > 1", "Large.", None),
    ]
    assert shop.manifest()["nodes"]["model.test.orders"]["columns"]["status"]["dimension"]["name"] == "status"


def test_metrics_know_their_inputs(shop):
    shop.run("parse")
    metrics = {one["name"]: one["type_params"] for one in shop.artifact("semantic_manifest.json")["metrics"]}
    aggregation = metrics["sold"]["metric_aggregation_params"]
    assert [aggregation[key] for key in ("semantic_model", "agg", "agg_time_dimension")] == [
        "sales",
        "count",
        "ordered_on",
    ]
    assert (metrics["sold"]["expr"], metrics["sold"]["is_private"]) == ("1", True)
    assert metrics["running"]["cumulative_type_params"]["metric"]["name"] == "sold"
    parents = shop.manifest()["parent_map"]
    assert parents["metric.test.sold"] == ["semantic_model.test.sales"]
    assert parents["metric.test.running"] == parents["metric.test.again"] == ["metric.test.sold"]
    assert parents["saved_query.test.daily"] == ["metric.test.share", "metric.test.sold"]


def test_the_type_of_a_metric_prints_as_an_enum_except_in_the_graph(shop):
    code = "{{ metric('sold').type }} {{ metric('sold').type.value }}"
    code += " {{ graph.metrics['metric.test.sold'].type }}"
    shop.write({"models/shown.sql": "{% do metric('sold') %}{% if execute %}" + code + "{% endif %}"})
    assert "MetricType.SIMPLE simple simple" in shop.run("compile --select shown").output


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("granularity: day, dimension", "dimension", "'ordered_on' has no `granularity`"),
        ("input_metric: sold", "input_metric: sould", "did you mean 'sold'?"),
        ("type: cumulative, input_metric: sold", "agg: sum", "must belong to a model"),
        ("agg: count, ", "", "`agg`"),
    ],
)
def test_a_fault_is_named_with_its_place(shop, old, new, message):
    output = shop.write({"models/schema.yml": PROPERTIES.replace(old, new)}).run("parse", code=2).output
    assert message in output
    assert "models/schema.yml:" in output
