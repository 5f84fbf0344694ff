"""The knowledge graph of Ahmad et al. (2022): users, items, features and five relations."""
