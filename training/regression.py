"""A logistic regression, stored as the product reads it."""

from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from headworks.learning.table import Table

# A feature none of whose weights reaches this share of the largest changes no answer, and is left out.
SMALLEST_WEIGHT = 0.025


def fit_and_save(
    rows: list[dict[str, float]], labels: list[str], path: Path, bias: str, inverse_penalty: float
) -> None:
    vectorizer = DictVectorizer(dtype=np.float32)
    model = LogisticRegression(C=inverse_penalty, max_iter=120).fit(vectorizer.fit_transform(rows), labels)
    weights = model.coef_.T
    kept = np.abs(weights).max(axis=1) >= SMALLEST_WEIGHT * np.abs(weights).max()
    table = dict(zip(vectorizer.get_feature_names_out()[kept], weights[kept].tolist(), strict=True))
    path.write_bytes(Table.of(table | {bias: model.intercept_.tolist()}, model.classes_.tolist()).to_bytes())
    print(f"{len(rows)} examples of {len(set(labels))} labels; {kept.sum()} of {len(kept)} features kept")
