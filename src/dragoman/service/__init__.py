"""The HTTP service and the workbench: a front door that parses, calls the API and shows."""
