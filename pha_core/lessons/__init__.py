"""The computations behind the lessons: small, seeded data put through the real functions."""
