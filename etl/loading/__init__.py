"""`load` and `upgrade`. A capture comes in directly, through a worker, or from another database."""
