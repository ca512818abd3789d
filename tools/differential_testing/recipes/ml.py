"""The ai.onnx.ml domain."""

from typing import Any

from ..draft import Draft, Tensor, data, known, recipe

TRANSFORMS = ("NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO")
LIST_SUFFIXES = {"string": "strings", "int64": "int64s", "float": "floats"}


def labels(element: str, count: int) -> list[Any]:
    return [{"string": f"c{i}", "float": i + 0.5}.get(element, i) for i in range(count)]


def set_labels(d: Draft, count: int) -> None:
    if d.chance():
        d.set(classlabels_strings=labels("string", count))
    else:
        d.set(classlabels_ints=labels("int64", count), classlabels_int64s=labels("int64", count))


def rows(d: Draft) -> int:
    """Sets the one operand to a row of features or a batch of rows, and returns their number."""
    features = d.number(1, 4)
    d.take(data(*d.shape(1 if d.chance(0.85) else 0, 1), features))
    return features


@recipe("Binarizer Imputer Normalizer Scaler")
def preprocessor(d: Draft) -> None:
    count = d.pick(1, rows(d))
    d.set(scale=d.floats(count), offset=d.floats(count), norm=d.pick("MAX", "L1", "L2"))
    if "int" in d.element("T"):
        d.set(imputed_value_int64s=d.numbers(count, 0, 5))
    else:
        d.set(imputed_value_floats=d.floats(count))


@recipe("ArrayFeatureExtractor")
def array_feature_extractor(d: Draft) -> None:
    shape = d.shape(1, 3)
    d.take(data(*shape), Tensor(d.shape(0, 2), d.numbers(4, 0, shape[-1] - 1)))


@recipe("FeatureVectorizer")
def feature_vectorizer(d: Draft) -> None:
    batch, widths = d.number(1, 3), d.shape(1, 3)
    d.take(*(data(batch, width) for width in widths))
    d.set(inputdimensions=widths)


@recipe("CategoryMapper OneHotEncoder")
def categories(d: Draft) -> None:
    count = d.number(1, 4)
    d.take(data(*d.shape(1, 3)))
    if d.name == "CategoryMapper" or d.element("T") == "string":
        d.set(cats_strings=labels("string", count))
    if d.name == "CategoryMapper" or d.element("T") != "string":
        d.set(cats_int64s=labels("int64", count))


@recipe("LabelEncoder")
def label_encoder(d: Draft) -> None:
    count = d.number(1, 4)
    d.take(data(*d.shape(0, 3)))
    d.set(classes_strings=labels("string", count))
    if d.version == 1:
        d.set(**({"default_int64": -1} if d.element("T1") == "string" else {"default_string": "none"}))
    for role, element in (("keys", d.element("T1")), ("values", d.element("T2"))):
        if element in LIST_SUFFIXES and (d.version < 4 or d.chance()):
            d.set(**{f"{role}_{LIST_SUFFIXES[element]}": labels(element, count)})
        else:
            d.set(**{f"{role}_tensor": known(labels(element, count), element)})
    if "values_tensor" in d.attributes:
        d.set(default_tensor=data(1, element=d.element("T2")))


@recipe("CastMap")
def cast_map(d: Draft) -> None:
    d.take(data(element=d.pick("float", "string"), container="map(int64,{})"))
    d.option("cast_to", "TO_FLOAT", "TO_STRING", "TO_INT64")
    d.option("map_form", "DENSE", "SPARSE")
    d.may_set(max_map=d.number(2, 5))


@recipe("DictVectorizer")
def dict_vectorizer(d: Draft) -> None:
    key, element = d.pick(("int64", "float"), ("int64", "string"), ("string", "float"), ("string", "int64"))
    d.take(data(element=element, container=f"map({key},{{}})"))
    d.set(**{f"{key}_vocabulary": labels(key, d.number(2, 4))})


@recipe("ZipMap")
def zip_map(d: Draft) -> None:
    set_labels(d, rows(d))


@recipe("LinearClassifier LinearRegressor")
def linear(d: Draft) -> None:
    features, count = rows(d), d.number(1, 3)
    d.set(coefficients=d.floats(count * features), intercepts=d.floats(count), targets=count)
    set_labels(d, max(count, 2))
    d.option("post_transform", *TRANSFORMS)
    d.flags("multi_class")


@recipe("SVMClassifier SVMRegressor")
def svm(d: Draft) -> None:
    features, classes = rows(d), d.number(2, 4) if d.name == "SVMClassifier" else 2
    per_class, pairs = d.numbers(classes, 1, 2), classes * (classes - 1) // 2
    set_labels(d, classes)
    d.option("post_transform", *TRANSFORMS)
    if d.chance(0.25):
        d.set(coefficients=d.floats(features * (classes if d.name == "SVMClassifier" else 1)), rho=d.floats(1))
        d.set(kernel_params=[0.0, 0.0, 0.0])
        return
    d.set(vectors_per_class=per_class, n_supports=sum(per_class), support_vectors=d.floats(sum(per_class) * features))
    d.set(coefficients=d.floats((classes - 1) * sum(per_class)), rho=d.floats(pairs), kernel_params=[0.5, 0.0, 3.0])
    d.option("kernel_type", "LINEAR", "POLY", "RBF", "SIGMOID")
    if d.chance():
        d.set(prob_a=d.floats(pairs), prob_b=d.floats(pairs))


@recipe("TreeEnsembleClassifier TreeEnsembleRegressor")
def forest_of_stumps(d: Draft) -> None:
    features, trees = rows(d), d.number(1, 2)
    prefix, targets = ("class", d.number(2, 3)) if "Classifier" in d.name else ("target", d.number(1, 3))
    set_labels(d, targets)
    d.set(n_targets=targets, nodes_treeids=sorted([*range(trees)] * 3), nodes_nodeids=[0, 1, 2] * trees)
    d.set(nodes_modes=[d.pick("BRANCH_LEQ", "BRANCH_LT", "BRANCH_EQ"), "LEAF", "LEAF"] * trees)
    d.set(nodes_featureids=[d.number(0, features - 1), 0, 0] * trees)
    d.set(nodes_truenodeids=[1, 0, 0] * trees, nodes_falsenodeids=[2, 0, 0] * trees)
    d.set(**{f"{prefix}_treeids": sorted([*range(trees)] * 2), f"{prefix}_nodeids": [1, 2] * trees})
    d.set(**{f"{prefix}_ids": d.numbers(2 * trees, 0, targets - 1)})
    lengths = {"nodes_values": 3 * trees, f"{prefix}_weights": 2 * trees, "base_values": targets * d.chance()}
    as_tensors = d.version >= 3 and d.chance(0.3)
    for name, length in lengths.items():
        if length and as_tensors:
            d.set(
                **{f"{name}_as_tensor": known(d.floats(length), "double" if "double" in d.types.values() else "float")}
            )
        elif length:
            d.set(**{name: d.floats(length)})
    d.may_set(nodes_hitrates=[1.0] * 3 * trees, nodes_missing_value_tracks_true=[0] * 3 * trees)
    d.option("post_transform", *TRANSFORMS)
    d.option("aggregate_function", "SUM", "AVERAGE", "MIN", "MAX")


@recipe("TreeEnsemble")
def tree_ensemble(d: Draft) -> None:
    """Each tree has a root with a leaf and a second node, which has two leaves."""
    features, trees, targets = d.numbers(3, 1, 3)
    element, has_sets = d.element("T"), d.chance(0.3)
    d.take(data(d.number(1, 3), features))
    d.set(n_targets=targets, tree_roots=[2 * tree for tree in range(trees)])
    d.set(nodes_featureids=d.numbers(2 * trees, 0, features - 1), nodes_splits=known(d.floats(2 * trees), element))
    d.set(nodes_modes=known([d.number(0, 5), 6 if has_sets else 0] * trees, "uint8"))
    d.set(membership_values=known([1.0, 2.0, float("nan")] * trees, element) if has_sets else None)
    d.set(nodes_trueleafs=[1, 1] * trees, nodes_falseleafs=[0, 1] * trees)
    d.set(nodes_truenodeids=[leaf for tree in range(trees) for leaf in (3 * tree, 3 * tree + 1)])
    d.set(nodes_falsenodeids=[child for tree in range(trees) for child in (2 * tree + 1, 3 * tree + 2)])
    d.set(leaf_targetids=d.numbers(3 * trees, 0, targets - 1), leaf_weights=known(d.floats(3 * trees), element))
    d.may_set(aggregate_function=d.number(0, 3), post_transform=d.number(0, 3))
    d.may_set(nodes_missing_value_tracks_true=[0] * 2 * trees)
