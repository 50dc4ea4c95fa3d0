"""What the models share: parameters, the training set, many classes, and scikit-learn's ways."""
