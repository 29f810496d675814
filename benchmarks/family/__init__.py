"""A simulated family plays whole games under a camera, with photographed hands."""
