import gc

# Before anything is imported, here and in the process that servers are forked from. At Python's own 700, the collector
# takes a quarter of the time of the imports.
gc.set_threshold(50_000)
