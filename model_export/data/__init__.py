"""What every model learns from: readers, labels, folds, damage and credits."""
