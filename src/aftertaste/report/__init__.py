"""What a place is praised and criticised for, with the sentences behind every number."""
