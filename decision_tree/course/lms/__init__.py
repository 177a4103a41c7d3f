"""Each LMS's file names and sheets. docs/lms.md describes the formats."""
