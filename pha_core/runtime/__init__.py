"""Arrays, threads and compiled kernels: what every algorithm runs on."""
