"""The steps from a document to its verdict. `plan` lists those that the options ask for."""
