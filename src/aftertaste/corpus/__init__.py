"""Training corpora for the generator: cleaned, segmented and labelled reviews (Kim et al. 2022)."""
