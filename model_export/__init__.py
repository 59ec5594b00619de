"""Training and evaluation: corpora and ratings in, a model bundle out."""

# Imported first, because it turns off onnxruntime's telemetry.
import stream_app  # noqa: F401
