"""Tags across a translation: taken out before it, and put back by its links."""
