"""Other programs and servers, as engines."""
