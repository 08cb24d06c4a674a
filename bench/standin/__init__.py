"""Light stand-ins for member clusters: as much of the Kubernetes API as the hub asks for."""
