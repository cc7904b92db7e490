"""The arithmetic of spaCy's small convolutional pipelines, with the weights of a loaded one and no `Doc`."""
