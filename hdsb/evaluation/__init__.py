"""Running a policy over many patients, and its metrics."""
