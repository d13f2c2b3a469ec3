"""Several translations of a sentence in, one out: by confusion network, or by choosing among them."""
