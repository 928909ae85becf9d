"""One module a refiner."""
