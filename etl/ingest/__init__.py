"""The routes by which a capture gets into the database: directly, through a worker, or merged."""
