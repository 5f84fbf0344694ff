"""The English tagger: its data, its teacher and its student."""
