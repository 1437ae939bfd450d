"""A small shop, which has no pages but Django's admin."""
