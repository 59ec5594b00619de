"""The model of Kate et al. as they describe it, for --profile paper."""
