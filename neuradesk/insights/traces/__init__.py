"""The runs of the agents: a list, each one's trace, and export by OpenTelemetry."""
