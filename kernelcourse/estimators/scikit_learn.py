"""What scikit-learn asks of an estimator, so that none of ours need inherit from its classes."""

from typing import Any


def tags(model: Any) -> Any:
    from sklearn import utils

    kind, parameters = model._kind, model.get_params().values()
    return utils.Tags(
        estimator_type=kind,
        target_tags=utils.TargetTags(required=kind is not None),
        input_tags=utils.InputTags(
            pairwise=any(getattr(value, "is_precomputed", False) for value in parameters)
        ),
        classifier_tags=utils.ClassifierTags() if kind == "classifier" else None,
        regressor_tags=utils.RegressorTags() if kind == "regressor" else None,
        transformer_tags=utils.TransformerTags() if hasattr(model, "transform") else None,
    )
