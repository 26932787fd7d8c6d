"""Fits boosted trees and their calibration: features as JSON in, model as JSON out."""

import json
import sys
from typing import Any

import lightgbm as lgb
import numpy as np
from numpy.typing import NDArray

TREES = 400
DEPTH = 9
LEAF = {"Limit": 1e30, "Feature": 0, "Left": 0}
PARAMETERS: dict[str, Any] = {
    "objective": "binary",
    "learning_rate": 0.05,
    "num_leaves": 48,
    "max_depth": DEPTH,
    "min_data_in_leaf": 10,
    "feature_fraction": 0.3,
    "lambda_l2": 5,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 1,
    "verbose": -1,
}


def fit(features: list[str], table: dict[str, Any]) -> lgb.Booster:
    """The sign that ends a feature's name says which way it may move the score."""
    directions = [{"+": 1, "-": -1}.get(name[-1], 0) for name in features]
    data = lgb.Dataset(rows(table), np.array(table["labels"], float), weight=table["weights"])
    return lgb.train({**PARAMETERS, "monotone_constraints": directions}, data, TREES)


def rows(table: dict[str, Any]) -> NDArray[np.float32]:
    return np.array(table["rows"], np.float32)


def calibrate(booster: lgb.Booster, table: dict[str, Any]) -> list[float]:
    """Platt scaling: the slope and offset that best turn margins into probabilities."""
    if not table["rows"]:
        return [1.0, 0.0]
    margins = np.asarray(booster.predict(rows(table), raw_score=True))
    inputs = np.column_stack([margins, np.ones_like(margins)])
    labels, weights = np.array(table["labels"], float), np.array(table["weights"])
    line = np.zeros(2)
    for _ in range(25):  # Newton's method
        chances = 1 / (1 + np.exp(-inputs @ line))
        curvature = inputs.T * (weights * chances * (1 - chances)) @ inputs
        line += np.linalg.solve(curvature, inputs.T @ (weights * (labels - chances)))
    return [round(float(value), 3) for value in line]


def flatten(tree: dict[str, Any]) -> list[tuple[dict[str, float], float]]:
    """Lays out a tree's nodes and outputs breadth first, so that two children stand side by side."""
    queue, nodes = [tree], []
    for index, node in enumerate(queue):
        if "leaf_value" in node:
            nodes.append((LEAF, node["leaf_value"]))
        else:
            question = {"Limit": node["threshold"], "Feature": node["split_feature"], "Left": len(queue) - index}
            nodes.append((question, 0))
            queue += [node["left_child"], node["right_child"]]
    return nodes


def main() -> None:
    given = json.load(sys.stdin)
    booster = fit(given["features"], given["train"])
    slope, offset = calibrate(booster, given["valid"])
    flat: list[tuple[dict[str, float], float]] = []
    roots = []
    for tree in booster.dump_model()["tree_info"]:
        roots.append(len(flat))
        flat += flatten(tree["tree_structure"])
    nodes, outputs = zip(*flat)
    model = {"Nodes": nodes, "Outputs": outputs, "Roots": roots, "Depth": DEPTH, "Slope": slope, "Offset": offset}
    json.dump(model, sys.stdout)


if __name__ == "__main__":
    main()
