"""From source/ to release/ and the gradebook, once the source has passed its checks."""
