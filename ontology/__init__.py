"""WordNet: the vocabulary, its taxonomy and Lesk relatedness."""
