"""The experiments of Kate et al. (2010), for any labelled file."""
