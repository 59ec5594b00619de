"""The genre language models, read through one fused table or through KenLM."""
