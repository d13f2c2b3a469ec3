"""Terminology: finding a glossary's terms in a request, for any engine to honour."""
