"""The ways in: the use cases, and the HTTP and command-line front ends that share them."""
